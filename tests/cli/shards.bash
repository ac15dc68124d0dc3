# shellcheck shell=bash
# The cases that hold under each scheduler. A file that sources this one defines `launch ARGUMENT...`, which runs four
# shards into the folder $results, and waits.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

cluster=$root/examples/cluster
results="it's 100%a {} \"\$x\""
odd="a 'b' \"c\" %j {1} \$(false) \\"

# The rows `job,property,verdict` of a CSV report.
rows() {
    python3 "$root/tests/cli/campaigns.py" rows "$1"
}

same_verdicts() {
    local status=0 sources=("$odd/campaign.lua" "name=$odd" "$cluster/campaign.lua") shard
    [ ! -d "$data" ] || sources+=("$data/rers" "$data/ladder/p08")
    lts-campaign --format csv "${sources[@]}" >whole.csv || status=$?
    equal "$status" 1 && grep -F '%j {1}' whole.csv && exits 1 launch "${sources[@]}" || return
    diff <(rows whole.csv) <(rows "$results/latest/report.csv") && ls "$results"/latest/report.{txt,json,xml,html} || return
    for shard in 1 2 3 4; do
        has "$results/latest/shard-$shard.json" '"verdict": ?"(true|false)"' || return
    done
}

# The same campaign again, in the same folder, but the third shard dies.
missing_shard() {
    mkdir -p dying
    cat >dying/lts-campaign <<END
#!/usr/bin/env bash
[[ " \$* " != *" --shard 3/4 "* ]] || kill -9 \$\$
exec $(printf %q "$(command -v lts-campaign)") "\$@"
END
    chmod +x dying/lts-campaign
    exits 0 launch "$cluster/campaign.lua" &&
        PATH=$PWD/dying:$PATH exits 2 launch "$cluster/campaign.lua" &&
        has "$results/latest/report.txt" 'shard 3.* missing' && has <(cat "$out" "$err") 'shard 3.* missing'
}

check_launcher() {
    mkdir "$odd"
    aut "$odd/model.aut" '0 a 1'
    echo 'return { { name = svl.parameter("name", ""), model = "model.aut", formulas = { live = "AG <true>true" } } }' \
        >"$odd/campaign.lua"

    check "four shards give the verdicts of one run, with odd paths and arguments" same_verdicts
    check "a shard that dies is reported, though an earlier run has its report" missing_shard
}

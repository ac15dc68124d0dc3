#!/bin/bash
# The HTML report: what is in it, its size, and how it behaves in Chromium.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

fixtures
rings rings.exp 5

allows_its_script() {
    local hash
    hash=$(python3 -c 'import base64, hashlib, sys
print(base64.b64encode(hashlib.sha256(sys.stdin.buffer.read()).digest()).decode())' <"$root/tools/page.js")
    exits 0 lts-check --format html buffer.aut -f 'AG <true>true' &&
        equal "$(grep -o "sha256-[^']*" "$out")" "sha256-$hash"
}
check "the policy has the hash of the script" allows_its_script

cat >plain.lua <<'END'
return {
  { model = "chain.exp", strategy = "measured",
    formulas = { p10 = "G !get", p9 = "G(put -> F get)", p2 = "G !put expect false" } },
  { model = "stops.aut", formulas = { stuck = "AG <true>true" } },
  { model = "buffer.aut", formulas = { q = "AG <true>true" } },
  { model = "rings.exp", strategy = "flat", formulas = { wide = "AG <true>true" } },
}
END
check "a campaign writes a page" exits 1 lts-campaign plain.lua --report plain.html
check "the summary is in the title" has plain.html '<title>Hone: 2 fail, 4 pass</title>'

cuts_a_long_lasso() {
    awk 'BEGIN { print "des (0, 5000, 5000)"; for (i = 0; i < 5000; i++) printf "(%d, \"s%d\", %d)\n", i, i, i < 4999 ? i + 1 : 2000 }' >long.aut
    exits 1 lts-check --format html long.aut -f 'F G !s4000' || return
    equal "$(grep -Eo '[0-9]+ steps left out' "$out" | cut -d' ' -f1 | paste -sd' ')" "1948 2948" &&
        has "$out" '>2001%3C/text>' && has "$out" '>5000%3C/text>' && [ "$(wc -c <"$out")" -lt 100000 ]
}
check "the chart of a long lasso keeps its ends and the start of its cycle" cuts_a_long_lasso

stays_small() {
    for ((i = 0; i < 10000; i++)); do echo "p$i: G !get"; done >many.props
    exits 1 lts-check --format html chain.exp many.props || return
    equal "$(grep -c '^<tr class="fails"' "$out")" 10000 && has "$out" 'Left out to keep this page small: [1-9]' &&
        [ "$(wc -c <"$out")" -lt 30000000 ]
}
check "a page of 10,000 failures has them all, and says what it left out" stays_small

cuts_a_wide_tree() {
    aut one.aut '0 a 0'
    yes '"one.aut"' | head -n 500 | paste -sd '#' | sed 's/#/ || /g' >wide.exp
    prints 0 'flat, 500 components \(101 left out\)' lts-check --format html --strategy flat wide.exp -f 'AG <true>true'
}
check "a tree counts the components that it leaves out" cuts_a_wide_tree

part="<script>alert(1)<img src=x onerror='a()'>é.aut"
aut "$part" "0 </text></svg></script><script>alert(1)</script>'&#%3C 0"
echo "\"$part\" ||| \"buffer.aut\"" >hostile.exp
cat >hostile.lua <<'END'
local bad = "</script><script>alert(1)</script>'\"><img src=x onerror=alert(2)>"
return {
  { model = "hostile.exp", name = bad .. "\n\255", formulas = { [bad] = "G F put" } },
  { model = "buffer.aut", formulas = { "AG <true>true" } },
}
END
check "hostile names get a page" exits 1 lts-campaign hostile.lua --report hostile.html --shard 1/1 --report hostile.json
check "which is UTF-8" iconv -f UTF-8 -t UTF-16 hostile.html

merges_forgeries() {
    python3 - <<'END' || return
import json
def forge(value):
    if "chart" in value and value["chart"]:
        value["chart"] = "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9' onload='alert(3)'><script>alert(4)</script></svg>"
    elif "tree" in value:
        value["tree"] = "0 1 1 1 root\n7 1 1 1 <svg onload=alert(5)>\n"
    return value
json.dump(json.load(open("hostile.json"), object_hook=forge), open("forged.json", "w"))
END
    exits 1 lts-campaign --merge forged.json --report forged.html && has forged.html 'this tree is damaged' &&
        has forged.html '%3Cscript>alert\(4\)'
}
check "a merge takes a forged chart as an image, and refuses a forged tree" merges_forgeries

if ! command -v chromium >/dev/null; then
    skip "the page in a browser" "chromium is not installed"
    exit 0
fi
browse() {
    timeout 120 python3 "$root/tests/cli/page.py" "$@"
}
check "it sorts, filters and opens, by keyboard, in two themes and without scripts" browse works plain.html
lts-check --format html --strategy flat chain.exp -f 'AG <true>true' -f 'EF <get>true' >shared.html
check "a tree that two properties share is drawn once, and shown for both" browse shares shared.html
check "hostile names stay text" browse stays-text hostile.html
check "so do those of a merge, and its chart runs no script" browse stays-text forged.html

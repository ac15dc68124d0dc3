#!/usr/bin/env bash
# A campaign under a real Slurm of one node, which runs as the present user on loopback, from the scratch folder.
# shellcheck source=tests/cli/shards.bash
. "$(dirname "$0")/shards.bash"

PATH=$PATH:/usr/sbin
for program in munged slurmctld slurmd sbatch ss; do
    command -v "$program" >/dev/null && continue
    skip "Slurm" "there is no $program; it needs Debian's slurm-wlm, munge and iproute2"
    exit 0
done

# The daemons listen either everywhere or on the address of the host's name.
address=$(getent ahostsv4 "$(hostname)" | awk '{ print $1; exit }')
if [[ $address != 127.* ]]; then
    skip "Slurm" "the name of this host is not a loopback address, so the daemons would listen on the network"
    exit 0
fi

unset "${!SLURM_@}" "${!SBATCH_@}" "${!SQUEUE_@}" "${!SCANCEL_@}" "${!SINFO_@}"
site=$scratch/slurm
export SLURM_CONF=$site/slurm.conf
daemons=()

# eventually COMMAND...: it succeeds within 20 seconds.
eventually() {
    local end=$((SECONDS + 20))
    until "$@"; do
        ((SECONDS < end)) || return
        sleep 0.1
    done
}

queue_is_empty() {
    [ -z "$(timeout 5 squeue --noheader)" ]
}

node_is_idle() {
    [ "$(timeout 5 sinfo --noheader --format=%t)" = idle ]
}

configure() {
    local ports user
    user=$(id -un)
    read -ra ports < <(python3 -c '
import socket, sys
print(*(s.getsockname()[1] for s in [socket.create_server((sys.argv[1], 0)) for _ in range(2)]))' "$address")

    mkdir -p "$site"/{state,spool}
    chmod 711 "$scratch" "$site" # munged insists that all can reach its socket
    (umask 077 && head -c 128 /dev/urandom >"$site/munge.key")
    cat >"$SLURM_CONF" <<END
ClusterName=hone
SlurmctldHost=$(hostname -s)($address)
SlurmctldPort=${ports[0]}
SlurmdPort=${ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$user
SlurmdUser=$user
AuthInfo=socket=$site/munge.socket
StateSaveLocation=$site/state
SlurmdSpoolDir=$site/spool
SlurmctldPidFile=$site/slurmctld.pid
SlurmdPidFile=$site/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/pgid
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MinJobAge=5
NodeName=node NodeHostname=$(hostname -s) NodeAddr=$address CPUs=8 RealMemory=8192
PartitionName=all Nodes=node Default=YES State=UP
END
}

start() {
    "$@" >"$site/$1.log" 2>&1 &
    daemons=("$!" "${daemons[@]}")
}

stop() {
    local status=$? daemon
    if ((${#daemons[@]} == 3)); then
        timeout 5 scancel --partition=all
        eventually queue_is_empty
    fi
    for daemon in "${daemons[@]}"; do
        kill "$daemon" && wait "$daemon"
    done 2>/dev/null
    return "$status"
}

is_up() {
    eventually node_is_idle && return
    tail -n 10 "$site"/*.log
    return 1
}

listening_addresses() {
    local IFS='|'
    ss -Hltunp | grep -E "pid=(${daemons[*]})," | awk '{ sub(/:[0-9]+$/, "", $5); print $5 }' | paste -sd ' '
}

trap 'stop; finish' EXIT
trap 'exit 2' HUP INT TERM
configure
start munged --foreground --socket="$site/munge.socket" --key-file="$site/munge.key" \
    --pid-file="$site/munged.pid" --seed-file="$site/munged.seed"
eventually test -S "$site/munge.socket"
start slurmctld -D
start slurmd -D -N node
check "Slurm starts" is_up
check "it listens on loopback alone" equal "$(listening_addresses)" "$address $address"
((failures == 0)) || exit

launch() {
    timeout 40 "$cluster/slurm.sh" 4 "$results" --wait --cpus-per-task=2 --mem-per-cpu=512M -- "$@"
}

returns_at_once() {
    local later=$odd/later
    exits 0 "$cluster/slurm.sh" 2 "$later" --hold --mem=800M -- "$cluster/campaign.lua" && [ ! -e "$later/latest/status" ] &&
        scontrol release "$(squeue --noheader --format=%F | paste -sd ,)" &&
        eventually test -s "$later/latest/status" && equal "$(<"$later/latest/status")" 0 &&
        has "$later/latest/shard-2.log" ' --jobs 1 --max-memory 700M '
}

check_launcher
check "a task takes the cores and the memory that it is given" \
    has "$results/latest/shard-1.log" ' --jobs 2 --max-memory 896M '
check "without --wait it returns at once, and the merge follows" returns_at_once
check "what sbatch refuses is an error" refuses 'not submitted' "$cluster/slurm.sh" 2 refused -p none -- "$cluster/campaign.lua"

# shellcheck shell=bash
# A Slurm of one node with four made-up GPUs, whose files are all in the working folder. It needs
# root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.

# Runs the test again in namespaces of its own. There loopback is the only network, no port is
# taken, and whatever Slurm has started ends with the test.
isolate() {
    local program namespaces=(unshare --net --uts --pid --fork --kill-child --mount-proc)
    [ $$ != 1 ] || return 0
    for program in slurmctld slurmd sbatch munged ip; do
        command -v $program >/dev/null || exit 77
    done
    "${namespaces[@]}" true 2>/dev/null || exit 77
    exec "${namespaces[@]}" "$0" "$@"
}

is_node_idle() {
    [ "$(sinfo --noheader --format=%T)" = idle ]
}

start_slurm() {
    local here=$PWD/slurm
    hostname localhost
    ip link set lo up
    ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, Slurm's look-ups find no IPv4
    mkdir -p "$here"/{state,spool}
    cat >"$here/slurm.conf" <<END
ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$here/munge.socket
StateSaveLocation=$here/state
SlurmdSpoolDir=$here/spool
SlurmctldPidFile=$here/slurmctld.pid
SlurmdPidFile=$here/slurmd.pid
SlurmctldLogFile=$here/slurmctld.log
SlurmdLogFile=$here/slurmd.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=localhost CPUs=4 Gres=gpu:h100:4
PartitionName=gpu Nodes=localhost Default=YES
END
    touch "$here"/gpu{0..3}
    echo "Name=gpu Type=h100 File=$here/gpu[0-3]" >"$here/gres.conf"
    export SLURM_CONF=$here/slurm.conf
    (umask 077 && head -c 128 /dev/urandom >"$here/munge.key")
    munged --force --key-file="$here/munge.key" --socket="$here/munge.socket" \
        --pid-file="$here/munged.pid" --log-file="$here/munged.log" --seed-file="$here/munge.seed"
    slurmctld
    slurmd
    await is_node_idle
}

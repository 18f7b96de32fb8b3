#!/bin/sh
# Runs a command beside a one-node Slurm of its own, in a private network namespace. It needs root.
set -eu
for program in slurmctld slurmd sbatch ip unshare; do
  command -v $program >/dev/null || {
    echo "There is no $program. On Debian: apt-get install slurmctld slurmd slurm-client iproute2" >&2
    exit 1
  }
done
[ "$(id -u)" = 0 ] || { echo "Slurm's daemons need root." >&2; exit 1; }
[ -n "${BOCHNER_TEST_SLURM:-}" ] || BOCHNER_TEST_SLURM=1 exec unshare --net sh "$0" "$@"

ip link set lo up
# With loopback alone, Slurm's address look-ups find nothing.
ip address add 192.0.2.1/32 dev lo
home=$(mktemp -d)
export SLURM_CONF="$home/slurm.conf"
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize=3
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=3 RealMemory=4000
PartitionName=small Nodes=localhost Default=YES MaxTime=60
END
slurmctld -D >"$home/slurmctld.log" 2>&1 &
controller=$!
slurmd -D -N localhost >"$home/slurmd.log" 2>&1 &
node=$!
trap 'scancel --me || true; kill $controller $node; wait; rm -rf "$home"' EXIT
trap 'exit 130' INT TERM

tries=0
until [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ]; do
  tries=$((tries + 1))
  [ $tries -le 120 ] || { tail "$home"/*.log >&2; exit 1; }
  sleep 1
done
"$@"

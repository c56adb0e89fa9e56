#!/usr/bin/env bash
# The batch script on a real Slurm of three nodes, in a network namespace of its own. Not part of
# `make test`: it needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
if [[ -z ${IN_NAMESPACE:-} ]]; then
  IN_NAMESPACE=1 exec unshare --net --uts --pid --fork --mount-proc "$0"
fi
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # without a second address, name look-ups fail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT # the daemons end with the namespace
chmod 755 "$work"
cd "$work"

mungekey --create --keyfile="$work/munge.key"
munged --force --key-file="$work/munge.key" --socket="$work/munge.socket" --pid-file="$work/munge.pid" \
  --log-file="$work/munge.log" --seed-file="$work/munge.seed"
export SLURM_CONF=$work/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.socket
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SlurmdParameters=config_overrides
StateSaveLocation=$work/state
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd-%n.pid
SlurmdSpoolDir=$work/spool-%n
NodeName=n[1-3] NodeHostname=localhost NodeAddr=127.0.0.1 Port=[17001-17003] CPUs=4
PartitionName=all Nodes=n[1-3] Default=YES
CONF
slurmctld -D &>slurmctld.log &
for node in n1 n2 n3; do slurmd -D -N $node &>$node.log & done
for _ in {1..60}; do
  [[ $(sinfo --noheader --states=idle --format=%D 2>/dev/null) == 3 ]] && break
  sleep 0.5
done

# Stands in for the nodes' own faults: $ODD_NODE is set up otherwise, and $DEAD_NODE dies.
cat >gpufault <<WRAPPER
#!/bin/sh
[ "\$1\$SLURMD_NODENAME" != "run\${DEAD_NODE:-none}" ] || kill -KILL \$PPID \$\$
[ "\$SLURMD_NODENAME" != "\${ODD_NODE:-none}" ] || export CUDA_MODULE_LOADING=EAGER
exec "$root/build/bin/gpufault" "\$@"
WRAPPER
chmod +x gpufault

job() { # job STATUS PATTERN...
  local wanted=$1 status=0 pattern
  shift
  GPUFAULT=$work/gpufault SLURM_GPUS_ON_NODE=2 timeout 120 sbatch --quiet --wait --nodes=3 --output=job.txt \
    "$root/scripts/gpufault.sbatch" --backend emulator device-faults pinning || status=$?
  cat job.txt
  [[ $status == "$wanted" ]] || { echo "FAILED: status $status" && exit 1; }
  for pattern in "$@"; do grep -qE "$pattern" job.txt || { echo "FAILED: no '$pattern'" && exit 1; }; done
}
job 0 '6 runs in 1 group'
ODD_NODE=n2 job 0 'Odd out, 2 runs: .*n2.gpu0.*n2.gpu1' CUDA_MODULE_LOADING
DEAD_NODE=n3 job 1 'n3, GPU 0: returned nothing' 'n3, GPU 1: returned nothing' '4 runs in 1 group'
echo "3 passed, 0 failed"

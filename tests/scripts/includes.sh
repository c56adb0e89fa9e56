#!/usr/bin/env bash
# Includes point one way, as docs/architecture.md says.
set -euo pipefail
cd "$1"

status=0
may_include() { # may_include FOLDER OTHER...
  local allowed
  allowed=$(IFS='|' && echo "$*")
  [[ -d $1 ]] || { echo "there is no $1" && exit 1; }
  if grep -rnE '^#include "(harness|emulator|cases|kernels|tests)/' "$1" |
    grep -vE "#include \"(($allowed)/|emulator/[a-z_]+\.h)"; then
    status=1
  fi
}

below_compare=(harness/{model,wire})
below_report=(harness/{compare,source} "${below_compare[@]}")
may_include harness/wire
may_include harness/probe harness/wire
may_include kernels harness/{probe,wire}
may_include cases kernels harness/{probe,wire}
may_include harness/model harness/wire
may_include harness/compare "${below_compare[@]}"
may_include harness/source "${below_compare[@]}" harness/probe
may_include harness/runner "${below_report[@]}"
may_include harness/report "${below_report[@]}"
may_include harness/html harness/report "${below_report[@]}"
for part in explain doctor emulate; do
  may_include "harness/$part" harness/{runner,report} "${below_report[@]}" harness/inspect
done
may_include emulator/ptx
may_include emulator/diagnosis
may_include emulator/device emulator/{ptx,diagnosis}
may_include emulator/runtime emulator/{device,ptx,diagnosis}
if grep -rn '^#include "emulator/' harness cases kernels; then status=1; fi
exit "$status"

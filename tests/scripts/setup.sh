#!/usr/bin/env bash
# scripts/setup.sh, on mock machines: a PATH that holds only basic tools and stand-ins.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
source_root=$1

mock() { printf '#!%s\n%s\n' "$BASH" "$2" >"$scratch/bin/$1" && chmod +x "$scratch/bin/$1"; }

new_machine() {
  rm -rf "${scratch:?}"/{bin,project,log}
  mkdir "$scratch/bin" "$scratch/project"
  cp -r "$source_root/scripts" "$scratch/project"
  touch "$scratch/log"
  for tool in cat cp cut dirname env grep head mkdir rm sed sort timeout uname; do
    ln -s "$(type -P "$tool")" "$scratch/bin"
  done
  mock id 'echo 1000'
  mock nvidia-smi "echo ${1:-}"
}
with_build_tools() { mock g++ 'echo 12' && mock cmake 'echo cmake version 3.22.1' && mock ninja :; }
# The nvcc that it installs runs the given command.
with_conda() {
  mock conda-nvcc "${1:-:}"
  mock micromamba "echo \"conda \$*\" >>'$scratch/log'; mkdir -p \"\$5/bin\"
    cp '$scratch/bin/conda-nvcc' \"\$5/bin/nvcc\"; cp '$scratch/bin/id' \"\$5/bin/g++\""
}
# A sudo that needs no password, on a machine that lacks only Ninja.
with_cached_sudo() {
  with_build_tools && with_nvcc 13.0 && rm "$scratch/bin/ninja"
  mock sudo "echo sudo ran >>'$scratch/log'; \"\$@\""
  mock apt-get "cp '$scratch/bin/id' '$scratch/bin/ninja'"
}
with_nvcc() { mock nvcc "echo release $1"; }

set_up() {
  env -i PATH="$scratch/bin" CUDA_HOME=/nonexistent "$BASH" "$scratch/project/scripts/setup.sh" "$@" \
    </dev/null >>"$scratch/log" 2>&1 && cat "$scratch/project/.deps/env.sh" >>"$scratch/log"
}
set_up_on_terminal() { # set_up_on_terminal REPLY
  local command
  printf -v command '%q ' env -i PATH="$scratch/bin" "$BASH" "$scratch/project/scripts/setup.sh"
  SHELL=$BASH script --quiet --return --command "$command" /dev/null <<<"$1" >>"$scratch/log"
}
fail() { echo "line ${BASH_LINENO[1]}: $1" && cat "$scratch/log" && exit 1; }
expect() { grep -qE -- "$1" "$scratch/log" || fail "expected $1"; }
expect_no() { ! grep -qE -- "$1" "$scratch/log" || fail "did not expect $1"; }

# Nothing is installed where nothing is missing.
new_machine 580.95.05 && with_build_tools && with_conda && with_nvcc 13.0 && set_up
expect 'CUDACXX=.*/bin/nvcc'
expect_no 'installing'

# A toolkit that the driver cannot run is passed over.
new_machine 570.133.20 && with_build_tools && with_conda && with_nvcc 13.0 && set_up
expect 'conda create .*cuda-version=12.9'

# Unless cuda-compat makes it work: then a program that it builds finds the GPU.
new_machine 570.133.20 && with_build_tools && with_conda
mock nvcc "echo release 13.0; [[ \${*: -1} != */trial ]] || $(type -P cp) '$scratch/bin/id' \"\${*: -1}\""
set_up
expect 'CUDACXX=.*/bin/nvcc'
expect_no 'installing'

# Only the tests need the test libraries, and once they are set up they stay so.
new_machine && with_build_tools && with_nvcc 13.0
mock g++ "echo 12; [[ \$* != *-E* ]] || ! grep -qE 'gtest|gmock|rapidcheck'"
set_up
expect 'GPUFAULT_BUILD_TESTING="OFF"'
if set_up --tests; then fail "expected a failure"; fi
expect 'Missing or too old: libgtest-dev libgmock-dev librapidcheck-dev\.'
new_machine && with_conda && set_up --tests && : >"$scratch/log" && set_up
expect 'GPUFAULT_BUILD_TESTING="ON"'

# No root and no tools: everything comes from conda-forge, and no driver does.
new_machine && with_conda && mock apt-get "echo apt ran >>'$scratch/log'" && set_up
expect 'conda create .*--channel conda-forge gxx=12'
expect 'conda create .*cuda-version=13.0'
expect_no 'apt ran|gtest|cuda-compat|cuda-drivers'

# Root: apt gets what is missing, and never the toolkit.
new_machine && with_build_tools && with_nvcc 12.4 && rm "$scratch/bin/ninja" && mock id 'echo 0'
mock apt-get "echo \"apt \$*\" >>'$scratch/log'; $(type -P cp) '$scratch/bin/id' '$scratch/bin/ninja'"
set_up
expect '^apt install .*recommends ninja-build$'

# Sudo is not used unasked, and not at all where conda can do the job.
new_machine && with_cached_sudo
if set_up || set_up_on_terminal n; then fail "expected a failure"; fi
expect 'Missing or too old: ninja-build'
expect_no 'sudo ran'
set_up_on_terminal y
expect 'Install with sudo apt-get\?'
expect 'sudo ran'
new_machine && with_cached_sudo && with_conda && set_up_on_terminal y
expect 'conda create .*gxx=12'
expect_no 'sudo'

# A new toolkit that cannot compile with the system's g++ gets conda's, and is tried again.
# shellcheck disable=SC2016 # for the mock to expand
new_machine 570.133.20 && with_build_tools && with_conda '[[ $2 == */.deps/tools/* ]]' && set_up
expect 'CUDAHOSTCXX=.*/.deps/tools/bin/g\+\+'
new_machine 570.133.20 && with_build_tools && with_conda false
if set_up; then fail "expected a failure"; fi
expect 'a g\+\+ that CUDA 12.9 can use'

# On WSL, root's PATH lacks nvidia-smi.
new_machine 570.133.20 && with_build_tools && with_conda
mkdir "$scratch/project/wsl" && mv "$scratch/bin/nvidia-smi" "$scratch/project/wsl"
sed -i "s|/usr/lib/wsl/lib|$scratch/project/wsl|" "$scratch/project/scripts/setup.sh"
set_up
expect 'conda create .*cuda-version=12.9'

# No way to install: one message lists it all.
new_machine
if set_up; then fail "expected a failure"; fi
expect 'Missing or too old: g\+\+ cmake ninja-build libbenchmark-dev .*CUDA toolkit 13.0'

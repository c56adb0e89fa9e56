#!/usr/bin/env bash
# Checks the format of, and runs clang-tidy on, every C++ and CUDA file. Needs a finished build.
#   lint.sh [FILE...]   check
#   lint.sh --format    rewrite the files in the project's format
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/conda.sh

# One release for everyone, since each formats a little differently.
tools=${GPUFAULT_LINT_TOOLS:-$PWD/.deps/lint}
conda_client >/dev/null || {
  echo "gpufault: lint.sh installs its tools with micromamba, mamba or conda; put one on PATH" >&2
  exit 1
}
conda_install "$tools" clang-tools=22.1 clang-format=22.1 clang-22 shellcheck
export PATH=$tools/bin:$PATH

tracked() {
  git ls-files --cached --others --exclude-standard -- "$@" | while read -r file; do
    [[ ! -f $file ]] || echo "$file"
  done
}

if [[ ${1:-} == --format ]]; then
  tracked '*.h' '*.cuh' '*.cpp' '*.cu' | xargs clang-format -i
  exit
fi
tracked '*.h' '*.cuh' '*.cpp' '*.cu' | xargs clang-format --dry-run --Werror
tracked '*.sh' '*.sbatch' .ci/run | xargs shellcheck --external-sources

# clang cannot read nvcc's command lines, and its CUDA wrappers include two headers that a toolkit
# may lack.
shims=$PWD/build/lint-shims
mkdir -p "$shims"
touch "$shims/texture_fetch_functions.h" "$shims/curand_mtgp32_kernel.h"
toolkit=$(dirname "$(cat build/cuda-include-folder)")
export shims toolkit

tidy() {
  # The system's C++ library, as the build uses, and not the one that came with clang.
  local common=(--quiet --extra-arg=--sysroot=/ --extra-arg=--gcc-toolchain=/usr) report
  if [[ $1 == *.cu ]]; then
    set -- "$1" -- -x cuda --cuda-host-only -nocudalib -std=c++20 -I. --cuda-path="$toolkit" \
      -isystem "$toolkit/include" -isystem "$toolkit/include/cccl" -idirafter "$shims" \
      -Wno-unknown-cuda-version -D_NV_RSQRT_SPECIFIER=
  elif [[ $1 == */schema.cpp ]]; then # RapidJSON 1.1.0 holds a template that clang rejects unused
    set -- -p build "$1" --extra-arg=-fdelayed-template-parsing --extra-arg=-Wno-delayed-template-parsing-in-cxx20
  else
    set -- -p build "$1"
  fi
  report=$(clang-tidy "${common[@]}" "$@" 2>&1) || {
    echo "$report"
    return 1
  }
}
export -f tidy
# shellcheck disable=SC2016 # $1 is for the inner shell
tracked "${@:-*}" | grep -E '\.(cpp|cu)$' | xargs -P "$(nproc)" -n 1 bash -c 'tidy "$1"' tidy
echo "lint: clean"

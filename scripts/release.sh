#!/usr/bin/env bash
# Builds the package to publish, in build-release/. It starts on any node with glibc 2.28 and a
# driver from 525, since all of it is built with conda-forge's CUDA 12.9, compiler and sysroot.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/conda.sh

glibc=2.28
tools=$PWD/.deps/release
conda_install "$tools" "sysroot_linux-$(conda_architecture)=$glibc" "${conda_tools[@]}"
export PATH=$tools/bin:$PATH CMAKE_PREFIX_PATH=$tools CXX=$tools/bin/g++ CUDAHOSTCXX=$tools/bin/g++

build() { # build RELEASE FOLDER TARGET [CMAKE_ARGUMENT...]
  conda_install_toolkit "$1"
  # NVIDIA's licence lets libcudart be passed on, but not the stub of libcuda.
  cmake -S . -B "$2" -G Ninja --log-level=WARNING -DCMAKE_CUDA_COMPILER="$PWD/.deps/cuda-$1/bin/nvcc" \
    -DBUILD_TESTING=OFF -DGPUFAULT_STUB_DRIVER=OFF "${@:4}" >/dev/null
  cmake --build "$2" --target "$3"
}

# A second emulator, so that `emulate` also takes programs from nvcc 13.
build 13.0 build-release/cuda-13 gpufault_emulator
build 12.9 build-release all \
  -DGPUFAULT_CUDA_13_EMULATOR="$PWD/build-release/cuda-13/lib/gpufault/emulator/libgpufault-emulator.so"
rm -f build-release/gpufault-*.tar.gz
cpack --config build-release/CPackConfig.cmake -B build-release >/dev/null

archive=$(echo build-release/gpufault-*.tar.gz)
unpacked=$(mktemp -d)
trap 'rm -rf "$unpacked"' EXIT
tar -xzf "$archive" -C "$unpacked"
newest=$(find "$unpacked" -type f -exec objdump --private-headers {} + 2>/dev/null |
  grep -oE 'GLIBC_[0-9.]+' | sort --version-sort | tail -n 1 || true)
if [[ -z $newest ]] || ! printf '%s\n' "$newest" "GLIBC_$glibc" | sort --check=quiet --version-sort; then
  echo "gpufault: $archive needs ${newest:-no glibc that objdump could name}, not glibc $glibc" >&2
  exit 1
fi
echo "$archive needs nothing newer than $newest"

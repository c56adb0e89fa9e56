#!/usr/bin/env bash
# Builds the package to publish, in build-release/. It starts on any node with glibc 2.28 and a
# driver from 525, since all of it is built with conda-forge's CUDA 12.9, compiler and sysroot.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/conda.sh

glibc=2.28
tools=$PWD/.deps/release
conda_install "$tools" "sysroot_linux-$(conda_architecture)=$glibc" "${conda_tools[@]}"
conda_install "$PWD/.deps/patchelf" patchelf
export PATH=$tools/bin:$PATH CMAKE_PREFIX_PATH=$tools CXX=$tools/bin/g++ CUDAHOSTCXX=$tools/bin/g++

build() { # build RELEASE FOLDER TARGET [CMAKE_ARGUMENT...]
  conda_install_toolkit "$1"
  # NVIDIA's licence lets libcudart be passed on, but not the stub of libcuda.
  cmake -S . -B "$2" -G Ninja --log-level=WARNING -DCMAKE_CUDA_COMPILER="$PWD/.deps/cuda-$1/bin/nvcc" \
    -DBUILD_TESTING=OFF -DGPUFAULT_STUB_DRIVER=OFF "${@:4}" >/dev/null
  cmake --build "$2" --target "$3"
}

# A second emulator, so that `emulate` also takes programs from nvcc 13.
build 13.0 build-release/cuda-13 gpufault_emulator_driver
build 12.9 build-release all \
  -DGPUFAULT_CUDA_13_EMULATOR="$PWD/build-release/cuda-13/lib/gpufault/emulator/libgpufault-emulator.so"
rm -f build-release/gpufault-*.tar.xz

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cpack --config build-release/CPackConfig.cmake -B "$scratch" >/dev/null
name=$(basename "$scratch"/gpufault-*.tar.xz .tar.xz)
tar -xJf "$scratch/$name.tar.xz" -C "$scratch"
root=$scratch/$name

# CPack strips only what this build made, and the rest has 30 MB of debugging information.
strip --strip-unneeded "$root"/lib/gpufault/{libstdc++.so.*.*,libgcc_s.so.1,emulator/cuda-13/libgpufault-emulator.so}

# Conda's compiler adds its own folder to each search path. On another machine, whoever can make
# that folder could put a library into it.
while IFS= read -r -d '' file; do
  search_path=$(.deps/patchelf/bin/patchelf --print-rpath "$file")
  .deps/patchelf/bin/patchelf --force-rpath --set-rpath "${search_path/":$tools/lib"/}" "$file"
done < <(grep -rlFZ ":$tools/lib" "$root")

headers=$(find "$root" -type f -exec objdump --private-headers {} + 2>/dev/null || true)
if grep -E '^ *(RPATH|RUNPATH) +(.*:)?/' <<<"$headers"; then
  echo "gpufault: $name would look for libraries outside itself, in the folders above" >&2
  exit 1
fi
newest=$(grep -oE 'GLIBC_[0-9.]+' <<<"$headers" | sort --version-sort | tail -n 1 || true)
if [[ -z $newest ]] || ! printf '%s\n' "$newest" "GLIBC_$glibc" | sort --check=quiet --version-sort; then
  echo "gpufault: $name needs ${newest:-no glibc that objdump could name}, not glibc $glibc" >&2
  exit 1
fi
tests/scripts/installed.sh "$root"

# The cases share most of their code, which the largest dictionary finds.
XZ_OPT=-9 tar -cJf "build-release/$name.tar.xz" --sort=name --owner=0 --group=0 -C "$scratch" "$name"
size=$(stat -c %s "build-release/$name.tar.xz")
if ((size >= 10 * 1000 * 1000)); then
  echo "gpufault: $name has $size bytes, and a class should download less than 10 MB" >&2
  exit 1
fi
echo "build-release/$name.tar.xz needs nothing newer than $newest"

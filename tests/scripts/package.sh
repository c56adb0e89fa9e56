#!/usr/bin/env bash
# The archive is small, needs only libc, and runs from wherever it is unpacked.
set -euo pipefail
build=$2 cpack=$3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$cpack" --config "$build/CPackConfig.cmake" -B "$scratch" >/dev/null
archive=$(echo "$scratch"/gpufault-*.tar.gz)
size=$(stat -c %s "$archive")
((size < 40 * 1000 * 1000)) || { echo "the archive has $size bytes"; exit 1; }

home="$scratch/a folder with spaces"
mkdir "$home"
tar -xzf "$archive" -C "$home" --strip-components=1

of_libc='linux-vdso|ld-linux|lib(c|m|dl|rt|pthread)\.so'
while IFS= read -r -d '' program; do
  if env -u LD_LIBRARY_PATH ldd "$program" | grep -vE "$of_libc" | grep -vF "$home"; then
    echo "$program needs the libraries above"
    exit 1
  fi
done < <(find "$home/bin" "$home/libexec" "$home/lib/gpufault/emulator" -type f -print0)
if ldd "$home/bin/gpufault" | grep libcuda; then
  echo "gpufault itself must not link CUDA"
  exit 1
fi

cd /
env -i "$home/bin/gpufault" latency --backend emulator --repeat 2 --out /dev/null \
  --benchmark-out "$scratch/samples.json"
grep -q launch_to_report "$scratch/samples.json"
env -i "$home/bin/gpufault" costs --backend emulator --repeat 1 --out /dev/null
"$home/bin/gpufault" list --coverage | grep -E '^ +[1-9][0-9]+ provoked on the emulator'
env -i "$home/bin/gpufault" run --backend emulator --out "$scratch/run.json"
env -i "$home/bin/gpufault" run --backend emulator --fixed --out "$scratch/twins.json"

#!/usr/bin/env bash
# Packs the command with all that it needs to report on a GPU, as target/gpu-kit.tar.xz. For Linux.
set -euo pipefail
cd "$(dirname "$0")/../.."

kit=target/gpu-kit
most_bytes=60000000

rm -rf $kit
mkdir -p $kit/cuda/lib $kit/vulkan
strip -o $kit/definienda target/release/definienda
cp bench/gpu-kit/{run.sh,torch_peer.py} LICENSE-* $kit
cp -R .tools/cuda-oldest/include $kit/cuda
cp .tools/cuda-oldest/lib/libnvrtc{.so.12,-builtins.so.*} $kit/cuda/lib
# Servers have a GPU's driver, but often not Vulkan's loader.
cp "$(PATH=$PATH:/sbin ldconfig -p | awk '$1 == "libvulkan.so.1" && !seen++ { print $NF }')" $kit/vulkan

tar -cf - -C target gpu-kit | xz --x86 --lzma2=preset=6 --threads 0 >$kit.partial
bytes=$(wc -c <$kit.partial)
((bytes < most_bytes)) || { echo "error: the kit has $bytes bytes, and the limit is $most_bytes" >&2; exit 1; }
mv $kit.partial $kit.tar.xz
echo "$kit.tar.xz has $bytes bytes. Unpack it on the other machine, and run gpu-kit/run.sh."

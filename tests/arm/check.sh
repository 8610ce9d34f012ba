#!/usr/bin/env bash
# Builds the command for 64-bit ARM, and runs it and the kernels' tests under qemu, as a processor without the
# dot-product extension and as one with it. Both shipped models must find what they find on this machine.
set -euo pipefail
cd "$(dirname "$0")/../.."

export PATH=$PWD/.tools/arm-rust/bin:$PATH CARGO_TARGET_DIR=target/arm QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=qemu-aarch64
flags=(--locked --release --target aarch64-unknown-linux-gnu --no-default-features --features cli)
# Its assembly for f16 compiles only where it is inlined.
flags+=(--config profile.release.package.gemm-f16.opt-level=3)
on_arm=(qemu-aarch64 target/arm/aarch64-unknown-linux-gnu/release/definienda)

# spans MODEL COMMAND...: each term with its place, but not its score.
spans() {
  "${@:2}" tag tests/fixtures/graphs.tex src/bench/sentences.txt --device cpu --model "$1" | cut -f 1,2,4
}

cargo build "${flags[@]}"
for QEMU_CPU in cortex-a53 neoverse-n1; do
  export QEMU_CPU
  cargo test "${flags[@]}" --lib --config profile.release.package.definienda.opt-level=0 kernels::cpu
  for model in models/default models/light; do
    expected=$(spans $model target/release/definienda)
    [[ -n $expected ]]
    diff <(echo "$expected") <(spans $model "${on_arm[@]}")
    echo "$QEMU_CPU, $model: all $(wc -l <<<"$expected") spans are the same"
  done
done

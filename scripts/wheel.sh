#!/usr/bin/env bash
# Writes this machine's wheel to target/wheels. Any arguments are for `maturin build`.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PWD/.tools/bin:$PATH

scripts/install.sh rust maturin
if [[ $(uname) == Linux ]]; then
  # Zig links against an older glibc than this machine's, and maturin refuses any newer symbol.
  scripts/install.sh zig
  set -- --zig --compatibility manylinux_2_28 "$@"
fi
rm -rf target/wheels
maturin build --release --out target/wheels "$@"

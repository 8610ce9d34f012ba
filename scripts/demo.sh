#!/usr/bin/env bash
# What `make demo` runs: serves target/demo on a port, and builds it again when a source file changes.
set -euo pipefail

port=$1
trunk=(trunk --config trunk.toml --skip-version-check --log error)

# The real WebAssembly takes minutes more, so a draft is served until that is done.
if [[ -f target/browser/bindings/readers.js ]]; then
  is_draft=
else
  is_draft=1
  make --no-print-directory draft
fi
WASM_DRAFT=$is_draft "${trunk[@]}" build --dist target/demo

# esbuild stops when its input ends.
esbuild --servedir=target/demo --serve="127.0.0.1:$port" --log-level=warning < <(while kill -0 $$ 2>/dev/null; do sleep 1; done) &
trap 'kill $! 2>/dev/null || true' EXIT
sleep 1
kill -0 $! 2>/dev/null
echo "The demo is at http://127.0.0.1:$port/"

if [[ $is_draft ]]; then
  echo "This first build is slower, and has no WebGPU. The full one is now being compiled."
  CARGO_TERM_QUIET=true "${trunk[@]}" build --dist target/demo
  echo "The full build is done. Reload the page to use it."
fi
"${trunk[@]}" watch --dist target/demo

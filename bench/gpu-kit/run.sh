#!/usr/bin/env bash
# Reports on this machine's GPU, through CUDA and through Vulkan, with PyTorch beside them if it is installed.
# It needs no network. Arguments go to `definienda bench`, such as --json.
set -uo pipefail
kit=$(cd "$(dirname "$0")" && pwd)

# The three parts take eight minutes at the very most.
seconds=(200 150 100)
ran=0
failed=0

has() { "$kit/definienda" info --device "$1" >/dev/null 2>&1; }

# report DEVICE SECONDS ARGUMENT...
report() {
  echo "== $1" >&2
  "$kit/definienda" info --device "$1" >/dev/null || return 0
  ran=1
  timeout "$2" "$kit/definienda" bench --device "$1" "${@:3}" && return
  (($? != 124)) || echo "error: $1 took more than $2 seconds" >&2
  failed=1
}

# The machine's own compiler and loader are preferred, as they suit its driver. PyTorch must not see the kit's.
libraries=${LD_LIBRARY_PATH:-}
has cuda || export CUDA_PATH=$kit/cuda LD_LIBRARY_PATH=$kit/cuda/lib${libraries:+:$libraries}
report cuda "${seconds[0]}" "$@"
has wgpu || export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$kit/vulkan
report wgpu "${seconds[1]}" "$@"

echo "== PyTorch" >&2
if python3 -c 'import importlib.util as util; exit(not util.find_spec("torch"))' 2>/dev/null; then
  "$kit/definienda" info --json --device cpu |
    LD_LIBRARY_PATH=$libraries timeout "${seconds[2]}" python3 "$kit/torch_peer.py" || failed=1
else
  echo "PyTorch is not installed, so there is no peer" >&2
fi

((ran)) || echo "error: no GPU was found" >&2
((ran && !failed))

#!/usr/bin/env bash
# Times `make demo` on a fresh clone of each commit, until the page is served.
#
#   bench/first-run.sh 5e8cb5d HEAD
set -euo pipefail
cd "$(dirname "$0")/.."

port=${PORT:-8080}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# Each job gets a process group, so that the server ends with its make.
set -m

for commit in "$@"; do
  rm -rf "$work/clone"
  git clone --quiet --no-checkout . "$work/clone"
  git -C "$work/clone" checkout --quiet "$(git rev-parse "$commit")"
  SECONDS=0
  make -C "$work/clone" demo PORT="$port" </dev/null >&2 &
  until curl --silent --fail --output /dev/null "http://127.0.0.1:$port/definienda/index.js"; do
    kill -0 $!
    sleep 1
  done
  echo "$commit: $SECONDS s"
  kill -- -$!
  wait $! || true
done

#!/usr/bin/env bash
# Installs the command in each named way, and uses it from an empty folder with nothing else on PATH.
#
#   tests/install/check.sh wheel git package spark
set -euo pipefail
cd "$(dirname "$0")/../.."

project=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# The dependencies that are compiled already are used again.
export CARGO_TARGET_DIR=$project/target

use() (
  mkdir -p "$work/empty/book" && cd "$work/empty"
  definition='A graph is called bipartite if it has no odd cycle.'
  echo "<p>$definition</p>" >book/index.html
  env -i HOME="$PWD" "$1" tag --text "$definition" | grep $'^bipartite\t'
  env -i HOME="$PWD" "$1" site book
  grep -q '<dfn id="term-bipartite"' book/index.html
  rm -r "$work/empty"
)

check_wheel() {
  maturin build --release --out "$work/wheels"
  python3 -m venv "$work/venv"
  "$work/venv/bin/pip" install --quiet --no-index "$work"/wheels/*.whl
  use "$work/venv/bin/definienda"
}

# This takes what is committed.
check_git() {
  cargo install --locked --root "$work/git" --git "file://$project" definienda
  use "$work/git/bin/definienda"
}

check_package() {
  cargo package --workspace --exclude definienda-prose-web --locked --no-verify --allow-dirty
  for crate in target/package/definienda-*.crate; do tar -xf "$crate" -C "$work"; done
  # No registry has the prose crate, so its package stands in.
  cargo install --root "$work/package" --path "$work"/definienda-[0-9]*/ \
    --config "patch.crates-io.definienda-prose.path = '$(echo "$work"/definienda-prose-*)'"
  use "$work/package/bin/definienda"
}

check_spark() {
  local binary=$project/target/release/definienda rows=tests/fixtures/definitions-dev.jsonl
  spark() { .tools/pyspark/bin/python examples/spark.py "$@" --partitions 4 --binary "$binary"; }
  export PYSPARK_PYTHON=$project/.tools/pyspark/bin/python SPARK_LOCAL_IP=127.0.0.1

  spark "$rows" "$work/tagged"
  [[ -s $work/tagged/part-00003 ]]
  "$binary" tag "$rows" --device cpu --format jsonl | cmp - <(cat "$work"/tagged/part-*)

  echo '{"text": ' | cat "$rows" - >"$work/bad.jsonl"
  if spark "$work/bad.jsonl" "$work/cut" 2>"$work/log"; then
    echo "A bad row did not fail the job." >&2
    return 1
  fi
  grep -m1 -o 'error: standard input, line.*' "$work/log"
}

for way in "$@"; do
  "check_$way"
  echo "ok: $way"
done

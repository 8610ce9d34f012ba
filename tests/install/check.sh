#!/usr/bin/env bash
# Installs the command in each named way, and uses it offline from an empty folder, with no tool on PATH.
# The wheel and the tarballs are those that `make npm` has written.
#
#   tests/install/check.sh wheel npm git package spark
set -euo pipefail
cd "$(dirname "$0")/../.."

project=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# In a target folder that was used before, `cargo install --git` may take stale code: rust-lang/cargo#13259.
export CARGO_TARGET_DIR=$work/target

isolate=()
if unshare --net --map-root-user true 2>/dev/null; then
  isolate=(unshare --net --map-root-user)
else
  echo "warning: unshare is not allowed here, so the network stays on." >&2
fi
offline() { "${isolate[@]}" env -i HOME="$work" PATH="$work/path" "$@"; }

# use COMMAND...
use() (
  mkdir -p "$work/empty/book" && cd "$work/empty"
  cp "$project/tests/fixtures/paper.pdf" .
  echo '<p>A graph is called bipartite if it has no odd cycle.</p>' >book/index.html
  offline "$@" tag paper.pdf | grep $'^cage\t.*page 2$'
  offline "$@" site book
  grep -q '<dfn id="term-bipartite"' book/index.html
  rm -r "$work/empty"
)

check_wheel() (
  python3 -m venv "$work/venv"
  "$work/venv/bin/pip" install --quiet --no-index --find-links target/wheels definienda
  cd "$work"
  use "$work/venv/bin/definienda"
  offline venv/bin/python -B -m unittest discover "$project/tests/python"
  ls venv/lib/*/site-packages/definienda/{py.typed,__init__.pyi}
  if [[ $(uname) == Linux ]]; then
    glibc=$(readelf --version-info venv/bin/definienda | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -1)
    echo "It needs $glibc."
    printf '%s\n' "$glibc" GLIBC_2.28 | sort -VC
  fi
)

check_npm() (
  mkdir "$work/path" && cd "$work"
  ln -s "$(node --print process.execPath)" "$(command -v sh)" path
  npx=$(command -v npx) platform=$(node --print 'process.platform + "-" + process.arch')
  add() { npm install --offline --no-audit --no-fund --cache "$work/cache" "$1"; }
  echo '{}' >package.json

  add "$project"/target/npm/definienda-[0-9]*.tgz
  (offline "$npx" --no definienda info 2>&1 || true) | grep "@definienda/$platform, which is not installed"
  add "$project/target/npm/definienda-$platform"-*.tgz
  use "$npx" --no definienda
  offline "$npx" --no definienda no-such-command 2>/dev/null || status=$?
  [[ ${status:-0} == 2 ]]
  rm -r path
)

# This takes what is committed.
check_git() {
  cargo install --locked --root "$work/git" --git "file://$project" definienda
  use "$work/git/bin/definienda"
}

check_package() {
  cargo package --workspace --exclude definienda-prose-web --exclude definienda-bindgen --locked --no-verify --allow-dirty
  for crate in "$CARGO_TARGET_DIR"/package/definienda-*.crate; do tar -xf "$crate" -C "$work"; done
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
  grep -m1 -o 'InputError: line.*' "$work/log"
}

for way in "$@"; do
  "check_$way"
  echo "ok: $way"
done

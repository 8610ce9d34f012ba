#!/usr/bin/env bash
# Fuzzes each parser for some seconds, starting from the fixtures. What it finds goes to target/fuzz/found.
#
#   tests/fuzz/run.sh SECONDS [PARSER...]
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=$1
shift
(($#)) || set -- ann conll csv jsonl html ipynb md mdx pdf rst tex words glossary manifest shard

work=$PWD/target/fuzz
mkdir -p "$work/found"
cp Cargo.lock tests/fuzz
# Most inputs pass through a file, which is five times faster in memory.
[[ ! -d /dev/shm ]] || export TMPDIR=/dev/shm
for parser in "$@"; do
  mkdir -p "$work/seeds/$parser"
  find tests/fuzz/seeds tests/fixtures -name "*.$parser" -exec cp {} "$work/seeds/$parser" \;
  case $parser in
    words) cp tests/fixtures/cases.json "$work/seeds/words" ;;
    glossary) cp tests/fixtures/graphs.tex "$work/seeds/glossary" ;;
    manifest) cp tests/fixtures/version-1/model/manifest.json "$work/seeds/manifest" ;;
    shard) cp tests/fixtures/version-1/model/*.safetensors "$work/seeds/shard" ;;
  esac
  # The parsers have no unsafe code, so a sanitizer would only slow them down.
  PARSER=$parser cargo fuzz run --dev --sanitizer none --fuzz-dir tests/fuzz --target-dir "$work" parsers \
    "$work/seeds/$parser" -- -max_total_time="$seconds" -timeout=10 -artifact_prefix="$work/found/$parser-" \
    -max_len="$([[ $parser == shard ]] && echo 40000 || echo 2000)"
done

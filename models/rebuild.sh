#!/usr/bin/env bash
# Trains models/default and models/light anew from the corpora in data/. Run it again to go on after a stop.
# Its arguments go to every `definienda train`, so `--max-steps 10` makes a quick trial.
set -euo pipefail
cd "$(dirname "$0")/.."

work=target/models
fields=data/field-definitions
options=("$@")

train() {
  definienda train "models/recipes/$1.toml" --out "$work/$1" --resume "${options[@]}"
}

# pack NAME BITS [TEXT...]: quantizes a stage's model, with its rounding fitted to those texts.
pack() {
  local name=$1 bits=$2 texts=("${@:3}")
  definienda quantize "$work/$name" --bits "$bits" --out "$work/$name-packed" --overwrite "${texts[@]/#/--fit=}"
}

# tag ROWS MODEL MIN_SCORE NAME: writes what a model finds in those rows of the training books, unless that is done.
tag() {
  [[ -f $work/$4.jsonl ]] && return
  python3 models/select_rows.py "$1" "$fields/train.jsonl" |
    definienda tag --from jsonl --model "$2" --min-score "$3" --format jsonl >"$work/$4.partial"
  mv "$work/$4.partial" "$work/$4.jsonl"
}

# side HEAD BASE LAYER: adds a side head that reads that layer, as BASE-HEAD.
side() {
  definienda train "models/recipes/$1.toml" --base "$work/$2" --out "$work/$2-$1" --resume --layers "$3" "${options[@]}"
}

# ship STAGE NAME LAYER LAYER: fits a last stage's scores to whole books, and adds its side heads.
ship() {
  definienda calibrate "$work/$1-packed" "$fields/dev.jsonl" --false-alarms 0.07 --out "$work/$2" --overwrite
  side symbols "$2" "$3"
  side explanations "$2-symbols" "$4"
  side gate "$2-symbols-explanations" 0
  rm -rf "models/$2"
  mkdir "models/$2"
  cp "$work/$2-symbols-explanations-gate"/{manifest.json,vocab-*,weights-*} "models/$2"
}

mkdir -p "$work"
for name in model-written model-written-short model-written-symbols; do
  python3 -B models/unpack.py "models/data/$name.jsonl.bz2" >"$work/$name.jsonl"
done
for split in train dev; do
  cat "$fields/$split"/*.jsonl >"$fields/$split.jsonl"
  for name in symbols explanations; do
    python3 -B models/unpack.py "models/data/$name.jsonl.bz2" "$split" \
      "$fields/$split.jsonl" "data/book-definitions/$split.jsonl" >"$work/$name-$split.jsonl"
  done
done

# Papers and six books, as plain text.
papers=(data/arxiv-definitions/train.csv data/book-definitions/train.jsonl "$work/model-written.jsonl")
train default-1
pack default-1 4
train default-2
pack default-2 4 "${papers[@]}"
train light-1
pack light-1 4 "${papers[@]}"

# The rows of 34 more books, with the light model's false alarms among them.
tag unmarked "$work/light-1-packed" 0 alarms
python3 models/select_rows.py students "$fields/train.jsonl" "$work/alarms.jsonl" >"$work/rows.jsonl"
python3 models/select_rows.py teacher "$fields/train.jsonl" >"$work/teacher-rows.jsonl"
awk 'NR % 14 < 5' "$work/model-written-short.jsonl" >"$work/teacher-short.jsonl"

# The default model is slower to train, so it gets fewer of them.
awk '!/"emphasis": /' "$work/rows.jsonl" >"$work/rows-plain.jsonl"
awk '/"emphasis": / && ++count % 3' "$work/rows.jsonl" >"$work/rows-styled.jsonl"
definienda convert data/arxiv-definitions/train.csv - --to jsonl | awk 'NR % 2' >"$work/arxiv-half.jsonl"

# A gate soon learns emphasis.
awk '!/"emphasis": / || ++count % 6 == 0' "$work/rows.jsonl" >"$work/rows-gate.jsonl"
awk 'NR % 3 == 1' "$work/arxiv-half.jsonl" >"$work/arxiv-sixth.jsonl"

books=("$work/rows.jsonl" "$work/arxiv-half.jsonl")
train light-2
pack light-2 4 "${books[@]}"
ship light-2 light 3 5
train teacher
pack teacher 8
train default-3
pack default-3 4 "${books[@]}"

# The teacher reads every row. With this bonus for opening a span, it also names those of odds down to 1 to 30.
cp -R "$work/teacher-packed/." "$work/teacher-bold"
sed 's/^  "labels"/  "calibration": {"slope": 1, "shift": 0, "span_bias": 3.5},\n&/' \
  "$work/teacher-packed/manifest.json" >"$work/teacher-bold/manifest.json"
tag everything "$work/teacher-bold" 0.02 teacher-tagged
tag unmarked models/light 0.1 light-alarms
python3 models/select_rows.py taught "$fields/train.jsonl" "$work"/{teacher-tagged,light-alarms}.jsonl >"$work/rows-taught.jsonl"
definienda convert data/arxiv-definitions/train.csv - --to jsonl | awk 'NR % 2 == 0 && NR % 10' >"$work/arxiv-rest.jsonl"
awk 'NR % 6 == 1' "$work/model-written.jsonl" >"$work/model-written-sixth.jsonl"
train default-4
pack default-4 4 "$work/rows-taught.jsonl" "$work/arxiv-rest.jsonl"
ship default-4 default 2 3

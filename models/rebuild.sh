#!/usr/bin/env bash
# Trains models/default and models/light anew from the corpora in data/. Run it again to go on after a stop.
set -euo pipefail
cd "$(dirname "$0")/.."

work=target/models
mkdir -p "$work"
gzip -dc models/data/model-written.jsonl.gz >"$work/model-written.jsonl"

train() {
  definienda train "models/recipes/$1.toml" --out "$work/$2" --resume
}

# ship NAME: packs a trained model, and fits its scores to a page on which one paragraph in five defines.
ship() {
  definienda quantize "$work/$1" --bits 4 --out "$work/$1-4" --overwrite \
    --fit data/arxiv-definitions/train.csv --fit data/book-definitions/train.jsonl \
    --fit "$work/model-written.jsonl"
  definienda calibrate "$work/$1-4" data/arxiv-definitions/dev.csv data/book-definitions/dev.jsonl \
    --rename MATH_TERM=TERM --marked-share 0.2 --out "models/$1" --overwrite
}

train default-start default-start-float
definienda quantize "$work/default-start-float" --bits 4 --out "$work/default-start" --overwrite
train default default
ship default

train light light
ship light

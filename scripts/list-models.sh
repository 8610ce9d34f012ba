#!/usr/bin/env bash
# Prints the module that pkg/src/shipped.d.ts declares.
set -euo pipefail

# list NAME FOLDER: the files of models/NAME, as they lie in the package's FOLDER.
list() {
  echo "  $1: {"
  for file in "models/$1"/*; do
    name=${file##*/}
    # Vite would turn a small file into a data: address, which a strict policy won't let us fetch.
    query=$([[ $(wc -c <"$file") -gt 4096 ]] || echo "?no-inline")
    echo "    \"$name\": locate(new URL(\"./$2/$name$query\", import.meta.url)),"
  done
  echo "  },"
}

echo "export const shippedFiles = (locate) => ({"
list default model
list light model-light
echo "});"

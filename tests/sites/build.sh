#!/usr/bin/env bash
# Builds one book with each named generator, by the recipes in docs/sites.md, into target/sites/NAME:
# `plain` is for `definienda site`, and `widget` runs the model in the browser.
#
#   tests/sites/build.sh mdbook sphinx
set -euo pipefail
cd "$(dirname "$0")/../.."

project=$PWD
sites=$project/tests/sites
modules=$sites/node_modules
PATH=$project/.tools/bin:$PATH

copy_package() { node "$project/pkg/dist/node-copy.js" "$@" >/dev/null; }

# add_katex and add_mathjax FOLDER: the renderers are served with the site.
add_katex() {
  mkdir -p "$1/katex"
  cp -R "$modules"/katex/dist/{contrib,fonts,katex.min.css,katex.min.js} "$1/katex"
}

add_mathjax() {
  mkdir -p "$1/mathjax/output"
  cp "$sites/node_modules/mathjax/es5/tex-chtml.js" "$1/mathjax"
  cp -R "$sites/node_modules/mathjax/es5/output/chtml" "$1/mathjax/output"
}

# For the generators of `make test-generators`, which have their own packages.
use_extra_modules() {
  modules=$sites/extra/node_modules
  ln -s "$modules" node_modules
  echo '{"type": "module"}' >package.json
}

build_mdbook() {
  cp "$sites"/chapters/* src
  add_katex src
  mdbook build --dest-dir ../plain
  copy_package src
  echo '<script type="module" src="{{ path_to_root }}definienda/widget.js"></script>' >>theme/head.hbs
  mdbook build --dest-dir ../widget
}

build_mkdocs() {
  cp "$sites"/chapters/* docs
  add_mathjax docs
  NO_MKDOCS_2_WARNING=1 mkdocs build --strict --site-dir ../plain
  copy_package docs
  mkdocs build --quiet --site-dir ../widget --config-file widget.yml
}

build_sphinx() {
  cp "$sites"/chapters/* .
  add_mathjax _static
  sphinx-build --quiet --fail-on-warning . ../plain
  copy_package _static
  WIDGET=1 sphinx-build --quiet . ../widget
}

# A second build would take another minute, and differ only in the script's query.
build_docusaurus() {
  cp "$sites"/chapters/* docs
  add_katex static
  ln -s "$sites/node_modules" node_modules
  echo '{}' >package.json
  copy_package static --no-model
  # Its cache lies in node_modules, and would outlive this folder.
  DOCUSAURUS_NO_PERSISTENT_CACHE=1 NO_UPDATE_NOTIFIER=1 node_modules/.bin/docusaurus build --out-dir ../plain
  cp -R ../plain ../widget
  copy_package ../widget
  find ../widget -name '*.html' -exec perl -pi -e 's/\?terms=terms\.json//' {} +
}

build_quarto() {
  cp "$sites"/chapters/* .
  use_extra_modules
  add_katex .
  quarto render --quiet
  mv _book ../plain
  copy_package .
  quarto render --quiet --profile widget
  mv _book ../widget
}

build_vitepress() {
  cp "$sites"/chapters/* .
  use_extra_modules
  node_modules/.bin/vitepress build --outDir ../plain
  copy_package ../plain --no-model
  copy_package public
  WIDGET=1 node_modules/.bin/vitepress build --outDir ../widget
}

build_starlight() {
  cp "$sites"/chapters/* src/content/docs
  # Starlight takes a page's title from its front matter.
  perl -0pi -e 's/\A# (.*)/---\ntitle: $1\n---/' src/content/docs/*.md
  use_extra_modules
  mkdir public
  echo '<svg xmlns="http://www.w3.org/2000/svg"/>' >public/favicon.svg
  export ASTRO_TELEMETRY_DISABLED=1
  node_modules/.bin/astro build --silent
  mv dist ../plain
  copy_package public
  WIDGET=1 node_modules/.bin/astro build --silent
  mv dist ../widget
}

for generator in "$@"; do
  rm -rf "target/sites/$generator"
  mkdir -p "target/sites/$generator"
  cp -R "$sites/$generator" "target/sites/$generator/source"
  (
    cd "target/sites/$generator/source"
    "build_$generator"
  )
done

#!/usr/bin/env bash
# Puts the extension together from the package and the reader, as a folder and a zip for each browser.
set -euo pipefail
cd "$(dirname "$0")/.."

out=target/extension
bundle=(esbuild --bundle --target=es2022 --log-level=warning --loader:.css=text)
rm -rf $out
mkdir -p $out/all/definienda

"${bundle[@]}" extension/{background,host,reader}.ts --format=esm --outdir=$out/all \
  --alias:definienda=./definienda/index.js --external:./definienda/index.js --alias:definienda-pdf=./pdfjs/viewer.js --external:./pdfjs/viewer.js
# A page's script is no module, and the addresses that it works out are never used.
"${bundle[@]}" extension/content.ts --format=iife --outdir=$out/all --define:import.meta.url='"file:///"' \
  --alias:definienda-live=./extension/source.ts --alias:definienda-platform=./extension/platform.ts
cp pkg/src/widget/page.css $out/all/content.css
cp -R extension/{host.html,icon.png} www/icon.svg www/reader/reader.html target/www/{reader.css,pdfjs} LICENSE-* $out/all
cp -R pkg/dist/{index.js,worker-*.js,*.wasm,model-light} $out/all/definienda

for browser in chrome firefox; do
  cp -R $out/all $out/$browser
  node --print "
    const { all, $browser } = require('./extension/manifest.json');
    JSON.stringify({ ...all, version: require('./pkg/package.json').version, ...$browser }, null, 2)" >$out/$browser/manifest.json
  (cd $out/$browser && python3 -m zipfile --create ../$browser.zip ./*)
done
rm -r $out/all

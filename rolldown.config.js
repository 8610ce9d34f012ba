// Bundles widget.js, which every page of a site loads. Rolldown makes it 5% smaller than esbuild.

import { readFileSync } from "node:fs";
import { transformSync } from "esbuild";

const styleSheetsAsText = {
  name: "style sheets as text",
  load(path) {
    if (!path.endsWith(".css")) return null;
    const { code } = transformSync(readFileSync(path), { loader: "css", minify: true });
    // esbuild keeps the space after a custom property.
    return { code: code.trim().replace(/(--[\w-]+[:,]) /g, "$1"), moduleType: "text" };
  },
};

// These are shortened, so none may be on an object that live.js or symbols.js makes or reads.
const OWN_PROPERTIES =
  /^(agreement|hasChanged|isInset|isMarked|isTied|nextChange|readBlock|showSoon|watchHidden)$/;

export default {
  input: "pkg/src/widget/main.ts",
  external: ["definienda-live", "definienda-symbols"],
  plugins: [styleSheetsAsText],
  transform: { target: "es2022" },
  optimization: { inlineConst: true },
  output: {
    file: "pkg/dist/widget.js",
    minify: { mangleProps: { include: OWN_PROPERTIES } },
    comments: false,
    paths: { "definienda-live": "./live.js", "definienda-symbols": "./symbols.js" },
  },
};

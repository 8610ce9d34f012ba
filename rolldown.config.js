// Bundles widget.js, which every page of a site loads. Rolldown makes it 5% smaller than esbuild.

import { readFileSync } from "node:fs";
import { transformSync } from "esbuild";

const styleSheetsAsText = {
  name: "style sheets as text",
  load(path) {
    if (!path.endsWith(".css")) return null;
    const { code } = transformSync(readFileSync(path), { loader: "css", minify: true });
    return { code, moduleType: "text" };
  },
};

export default {
  input: "pkg/src/widget/main.ts",
  external: ["definienda-live", "definienda-symbols"],
  plugins: [styleSheetsAsText],
  transform: { target: "es2022" },
  optimization: { inlineConst: true },
  output: {
    file: "pkg/dist/widget.js",
    minify: true,
    paths: { "definienda-live": "./live.js", "definienda-symbols": "./symbols.js" },
  },
};

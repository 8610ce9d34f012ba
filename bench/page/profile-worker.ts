// The crate's own profile, which the package does not offer, and the peak that it falls short of.

import init from "definienda-wasm";
import { fetchBundle } from "../../pkg/src/worker/bundle.js";
import { fetchManifest } from "../../pkg/src/worker/manifest.js";
import { PAGE } from "../../www/workloads.js";

async function profile(): Promise<string> {
  await init({ module_or_path: await fetch("/definienda/definienda-relaxed.wasm") });
  const url = new URL("/model/manifest.json", location.href);
  const { loader } = await fetchBundle(url, await fetchManifest(url), () => undefined);
  const tagger = await loader.finish("cpu");
  // The browser optimizes WebAssembly only once it has run for a while.
  await tagger.profile(PAGE.texts.slice(0, 20));
  return tagger.profile(PAGE.texts);
}

async function peak(): Promise<number> {
  const { instance } = await WebAssembly.instantiateStreaming(fetch("/peak.wasm"));
  const spin = instance.exports.spin as (steps: number) => number;
  const rates = Array.from({ length: 20 }, () => {
    const started = performance.now();
    return spin(10_000_000) / (performance.now() - started) / 1e6;
  });
  return Math.round(Math.max(...rates));
}

postMessage(
  `Browser, ${PAGE.name} on one worker:\n\n${await profile()}\n\nPeak: ${await peak()} products/ns\n`,
);

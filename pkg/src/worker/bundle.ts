import { Loader } from "definienda-wasm";
import type { Progress } from "../types.js";
import { ModelCache } from "./cache.js";
import { download } from "./download.js";

/**
 * Gives a loader every file that a manifest lists, from the cache or else the network. Files come
 * one at a time, so that only one is ever held outside WebAssembly's memory.
 */
export async function fetchBundle(
  manifestUrl: URL,
  manifest: Uint8Array,
  onProgress: (progress: Progress) => void,
  fileUrls?: Record<string, string>,
): Promise<{ loader: Loader; isCached: boolean }> {
  const loader = new Loader(manifest);
  const files = loader
    .files()
    .map((file) => ({ ...file, url: new URL(fileUrls?.[file.name] ?? file.name, manifestUrl) }));
  const total = files.reduce((sum, file) => sum + file.bytes, 0);
  const cache = new ModelCache(files[0]?.url ?? manifestUrl);
  await cache.keepOnly([manifestUrl, ...files.map((file) => file.url)]);

  let isCached = true;
  let finished = 0;
  const report = (loaded: number) => {
    onProgress({ loaded: finished + loaded, total });
  };
  report(0);
  for (const { name, bytes: size, url } of files) {
    if (addIfIntact(loader, name, await cache.read(url))) {
      report(size);
    } else {
      const bytes = await download(url, size, report);
      // The loader checks the hash, so a bad download throws before it can be cached.
      loader.add(name, bytes);
      isCached &&= url.protocol === "file:" || (await cache.write(url, bytes));
    }
    finished += size;
  }
  // Last, so that a stored manifest stands for a whole model.
  if (isCached) await cache.write(manifestUrl, manifest.slice());
  return { loader, isCached };
}

function addIfIntact(loader: Loader, name: string, cached?: Uint8Array): boolean {
  if (!cached) return false;
  try {
    loader.add(name, cached);
    return true;
  } catch {
    return false;
  }
}

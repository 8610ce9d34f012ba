import { Loader } from "definienda-wasm";
import type { Progress } from "../types.js";
import { ModelCache } from "./cache.js";
import { download } from "./download.js";
import { type Hashed, hashed } from "./hash.js";

/**
 * Gives a loader every file that a manifest lists, from the cache or else the network. Files come
 * one at a time, and the cache is read one ahead, so that few are held outside WebAssembly's memory.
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
  const readCached = async (url?: URL) => {
    const bytes = url && (await cache.read(url));
    return bytes && hashed(bytes);
  };
  let next = readCached(files[0]?.url);
  await cache.keepOnly([manifestUrl, ...files.map((file) => file.url)]);

  let isCached = true;
  let finished = 0;
  const report = (loaded: number) => {
    onProgress({ loaded: finished + loaded, total });
  };
  report(0);
  for (const [index, { name, bytes: size, url }] of files.entries()) {
    const cached = next;
    next = readCached(files[index + 1]?.url);
    if (addIfIntact(loader, name, await cached)) {
      report(size);
    } else {
      const bytes = await download(url, size, report);
      // The loader checks the hash, so a bad download throws before it can be cached.
      loader.add(name, bytes, (await hashed(bytes)).sha256);
      isCached &&= url.protocol === "file:" || (await cache.write(url, bytes));
    }
    finished += size;
  }
  // Last, so that a stored manifest stands for a whole model.
  if (isCached) await cache.write(manifestUrl, manifest.slice());
  return { loader, isCached };
}

function addIfIntact(loader: Loader, name: string, cached?: Hashed): boolean {
  if (!cached) return false;
  try {
    loader.add(name, cached.bytes, cached.sha256);
    return true;
  } catch {
    return false;
  }
}

// A model's manifest: the host's, or the one of the last visit when the host can't give it.

import { fetchFile } from "./download.js";

/** With a stored model, a poor connection is not worth a long wait. */
const PATIENCE_MS = 4000;

export async function fetchManifest(url: URL): Promise<Uint8Array> {
  const stored = await storedManifest(url);
  try {
    const response = await fetchFile(url, { cache: "no-cache", stallMs: stored && PATIENCE_MS });
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    // A host that says there is no such model is believed.
    const { status = 503 } = error as { status?: number };
    if (stored && status >= 500) return stored;
    throw error;
  }
}

/** Whether the model is in Cache Storage, in the version that `manifest` describes or else in any. */
export async function isStored(url: URL, manifest?: Uint8Array): Promise<boolean> {
  const stored = await storedManifest(url);
  return !!stored && stored.join() === (manifest ?? stored).join();
}

async function storedManifest(url: URL): Promise<Uint8Array | undefined> {
  try {
    // The package's own address for it has a query, which is meant for bundlers.
    const response = await caches.match(url, { ignoreSearch: true });
    return response && new Uint8Array(await response.arrayBuffer());
  } catch {
    return undefined;
  }
}

// The host's model, as a page's script and the reader see it.

import type { Tag } from "../pkg/src/prose.js";
import { call } from "./messages.js";

export async function remoteManifest(): Promise<Uint8Array> {
  return new TextEncoder().encode(await awake(() => call("manifest")));
}

export const remoteTag: Tag = (inputs) => awake(() => call("tag", inputs));

/** The host may be at rest, or go to rest just as it is called. */
async function awake<T>(work: () => Promise<T>): Promise<T> {
  return work().catch(async () => {
    await call("wake");
    return work();
  });
}

/**
 * One model's files, kept for the next visit. Storage may be missing (plain http), forbidden or
 * full, and a model loads just as well without it, so nothing here ever throws.
 */
export class ModelCache {
  readonly #name: string;

  constructor(anyFile: URL | string) {
    this.#name = `definienda ${new URL(".", anyFile).href}`;
  }

  async read(url: URL): Promise<Uint8Array<ArrayBuffer> | undefined> {
    return this.#attempt(async (cache) => {
      const response = await cache.match(url);
      return response && new Uint8Array(await response.arrayBuffer());
    });
  }

  /** Tells whether the file was stored. */
  async write(url: URL, bytes: Uint8Array<ArrayBuffer>): Promise<boolean> {
    const stored = await this.#attempt(async (cache) => {
      await cache.put(url, new Response(bytes));
      return true;
    });
    return stored ?? false;
  }

  /** Drops the files of the model's earlier versions. */
  async keepOnly(urls: URL[]): Promise<void> {
    const wanted = new Set(urls.map((url) => url.href));
    await this.#attempt(async (cache) => {
      const stale = (await cache.keys()).filter((request) => !wanted.has(request.url));
      await Promise.all(stale.map((request) => cache.delete(request)));
    });
  }

  async #attempt<T>(work: (cache: Cache) => Promise<T>): Promise<T | undefined> {
    try {
      return await work(await caches.open(this.#name));
    } catch {
      return undefined;
    }
  }
}

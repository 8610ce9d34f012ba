// terms.js, which is fetched when the first card is wanted.

import { anchorOf, entriesOf, type Entry, type Terms } from "./terms.js";

export class Catalog {
  readonly #url: URL;
  #entries?: Promise<Map<string, Entry> | undefined>;

  constructor(url: URL) {
    this.#url = url;
  }

  /** Without the data there are no cards, and the links still work. The next call tries again. */
  readonly entryOf = async ({ href, pathname }: HTMLAnchorElement): Promise<Entry | undefined> => {
    const entries = await (this.#entries ??= this.#load());
    if (!entries) this.#entries = undefined;
    const entry = entries?.get(anchorOf(href));
    // The page may be open under another of its addresses, and going to this one would reload it.
    if (entry && pathname === location.pathname) entry.definition.url = href;
    return entry;
  };

  async #load(): Promise<Map<string, Entry> | undefined> {
    await new Promise((resolve) => {
      const script = document.createElement("script");
      script.src = this.#url.href;
      script.onload = script.onerror = resolve;
      document.head.append(script);
    });
    const { definiendaTerms } = self as { definiendaTerms?: Terms };
    const all = definiendaTerms?.terms.flatMap((term) => entriesOf(term, this.#url));
    return all && new Map(all.map((entry) => [anchorOf(entry.definition.url), entry]));
  }
}

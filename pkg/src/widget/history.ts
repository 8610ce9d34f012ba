import type { Entry } from "../cards/terms.js";
import type { Reading } from "./page-reader.js";

const PAGE_LIMIT = 200;

/** What a page defines. It is stored apart from the reading, because every page needs them all. */
export interface Visit {
  page: string;
  time: number;
  entries: Entry[];
  isUnlisted?: boolean;
}

/**
 * The pages that were read in this browser. Storage may be forbidden or full, and the widget works
 * without it, so nothing here ever throws.
 */
export class History<Kept = Reading> {
  readonly #database: Promise<IDBDatabase | undefined>;
  /** Oldest first. */
  readonly #visits: Promise<Map<string, Visit>>;

  /** Without a name, nothing is stored. */
  constructor(name?: string) {
    const open = () => {
      const request = indexedDB.open(name ?? "");
      request.onupgradeneeded = () => {
        request.result.createObjectStore("readings");
        request.result.createObjectStore("visits");
      };
      return request;
    };
    this.#database = name ? attempt(open) : Promise.resolve(undefined);
    this.#visits = this.#loadVisits();
  }

  async reading(page: string): Promise<Kept | undefined> {
    return this.#use("readings", (store) => store.get(page) as IDBRequest<Kept>);
  }

  /** An unlisted page's terms reach only other such pages, as in a preview. */
  async entriesBesides(page: string, isUnlisted: boolean): Promise<Entry[]> {
    return [...(await this.#visits).values()]
      .filter((visit) => visit.page !== page && (isUnlisted || !visit.isUnlisted))
      .flatMap(({ entries }) => entries);
  }

  async record(found: Omit<Visit, "time">, reading: Kept): Promise<void> {
    const visits = await this.#visits;
    const visit = { ...found, time: Date.now() };
    const { page } = visit;
    visits.delete(page);
    visits.set(page, visit);
    await this.#use("readings", (store) => store.put(reading, page));
    await this.#use("visits", (store) => store.put(visit, page));
    for (const old of [...visits.keys()].slice(0, -PAGE_LIMIT)) {
      visits.delete(old);
      await this.#use("readings", (store) => store.delete(old));
      await this.#use("visits", (store) => store.delete(old));
    }
  }

  /** One request a page, since unpacking them all at once would be one long task. */
  async #loadVisits(): Promise<Map<string, Visit>> {
    const pages = (await this.#use("visits", (store) => store.getAllKeys())) ?? [];
    const stored = await Promise.all(
      pages.map((page) => this.#use("visits", (store) => store.get(page) as IDBRequest<Visit>)),
    );
    const visits = stored.filter((visit) => !!visit).sort((a, b) => a.time - b.time);
    return new Map(visits.map((visit) => [visit.page, visit]));
  }

  async #use<T>(name: string, ask: (store: IDBObjectStore) => IDBRequest<T>) {
    const database = await this.#database;
    return (
      database && attempt(() => ask(database.transaction(name, "readwrite").objectStore(name)))
    );
  }
}

async function attempt<T>(start: () => IDBRequest<T>): Promise<T | undefined> {
  return new Promise<T>((resolve, reject) => {
    const request = start();
    request.onerror = reject;
    request.onsuccess = () => {
      resolve(request.result);
    };
  }).catch(() => undefined);
}

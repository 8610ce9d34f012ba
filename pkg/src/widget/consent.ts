// What a site's pages remember about starting the model: the reader's consent, and a crash.

import { withStorage } from "../storage.js";

/** Names a flag that is set while a model loads, and a lock that the loading tab holds. */
const LOADING = "definienda-loading";

/** Plain http has none. */
const locks = navigator.locks as LockManager | undefined;

/** A consent holds for later versions of a model, unless they are larger. */
export function hasConsent(model: URL, megabytes: number): boolean {
  return Number(withStorage((storage) => storage.getItem(consentKey(model)))) >= megabytes;
}

export function noteConsent(model: URL, megabytes: number): void {
  withStorage((storage) => (storage[consentKey(model)] = megabytes));
}

/** Whether a tab died in a load, as when a phone runs out of memory. Its flag outlives its lock. */
export async function hasCrashed(): Promise<boolean> {
  const { held = [] } = (await locks?.query().catch(() => undefined)) ?? {};
  return !held.some(({ name }) => name === LOADING) && !!withStorage(() => LOADING in flags());
}

/** Sets the flag until the returned function is called, or the reader leaves the page. */
export async function watchForCrash(): Promise<() => void> {
  const release = await lock();
  const end = () => {
    withStorage(() => Reflect.deleteProperty(flags(), LOADING));
    release?.();
    removeEventListener("pagehide", end);
  };
  withStorage(() => (flags()[LOADING] = ""));
  addEventListener("pagehide", end);
  return end;
}

async function lock(): Promise<(() => void) | undefined> {
  if (!locks) return undefined;
  return new Promise<() => void>((resolve, reject) => {
    locks.request(LOADING, { mode: "shared" }, () => new Promise<void>(resolve)).catch(reject);
  }).catch(() => undefined);
}

/** Without locks, another tab's load would look like a crash, so each tab has its own flag. */
function flags(): Storage {
  return locks ? localStorage : sessionStorage;
}

function consentKey(model: URL): string {
  return `definienda-consent ${model.href}`;
}

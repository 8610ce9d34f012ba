/** Starts offline.js. Plain http has no service workers, and a browser may refuse one anywhere. */
export function keepOffline(): void {
  const { serviceWorker } = navigator as Partial<Navigator>;
  serviceWorker?.register("offline.js").catch(() => undefined);
}

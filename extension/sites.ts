// The sites on which the extension stays on. They are those that the user has granted it, so the
// browser's own settings list them and can take them back.

let registering: Promise<unknown> = Promise.resolve();

/** A pattern holds for every port. */
export function permissionFor(address: string | URL): { origins: string[] } {
  const { protocol, hostname } = new URL(address);
  return { origins: [`${protocol}//${hostname}/*`] };
}

/** Must be called at once in the user's gesture. */
export function keepOn(address: string): Promise<boolean> {
  return chrome.permissions.request(permissionFor(address));
}

export function stopKeepingOn(address: string): Promise<boolean> {
  return chrome.permissions.remove(permissionFor(address));
}

export function registerSites(): void {
  registering = registering.then(register, register);
}

async function register(): Promise<void> {
  const { origins: matches = [] } = await chrome.permissions.getAll();
  await chrome.scripting.unregisterContentScripts();
  if (matches.length === 0) return;
  await chrome.scripting.registerContentScripts([
    { id: "kept", matches, js: ["content.js"], css: ["content.css"] },
  ]);
}

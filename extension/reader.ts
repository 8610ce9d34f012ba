// reader.js in the extension, with the host's model. No page can open it.

import { Reader } from "../www/reader/app.js";
import { fetchFile } from "../www/reader/files.js";
import { remoteManifest, remoteTag } from "./remote.js";
import { permissionFor } from "./sites.js";

/** Whether the site was granted before the reader asked for it. */
let wasGranted: boolean | undefined;

new Reader({
  openTagger: async () => ({ manifest: await remoteManifest(), tag: remoteTag }),
  async fetchFile(url, signal) {
    const isWeb = url.protocol.startsWith("http");
    wasGranted ??= !isWeb || (await chrome.permissions.contains(permissionFor(url)));
    try {
      // A publisher gives a paper only to those who have signed in. arXiv gives it to anyone, but
      // a browser lets that count only for a request without cookies.
      return await fetchFile(url, { credentials: "include", signal }).catch(() =>
        fetchFile(url, { credentials: "omit", signal }),
      );
    } finally {
      // Or the extension would stay on there.
      if (!wasGranted) await chrome.permissions.remove(permissionFor(url));
    }
  },
  remedy: (url, retry) =>
    url.protocol.startsWith("http") && !wasGranted
      ? {
          label: `Allow one download from ${url.hostname}`,
          act: () => void chrome.permissions.request(permissionFor(url)).then(retry),
        }
      : undefined,
}).start();

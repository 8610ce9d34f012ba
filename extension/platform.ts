// What stands for pkg/src/platform.ts in a page's script: a worker is a port to the host.

import type { Thread } from "../pkg/src/platform.js";
import type { Reply } from "../pkg/src/protocol.js";
import { call } from "./messages.js";

export function startThread(
  _script: URL,
  onReply: (reply: Reply) => void,
  onFailure: (advice: string) => void,
): Thread {
  const fail = () => {
    onFailure("The extension has stopped it");
  };
  const opened = call("wake").then(() => {
    const port = chrome.runtime.connect();
    port.onMessage.addListener(onReply);
    port.onDisconnect.addListener(fail);
    return port;
  });
  const withPort = (use: (port: chrome.runtime.Port) => void) => void opened.then(use).catch(fail);
  return {
    send: (request) => {
      withPort((port) => {
        port.postMessage(request);
      });
    },
    stop: () => {
      void opened.then(
        (port) => {
          port.disconnect();
        },
        () => undefined,
      );
    },
  };
}

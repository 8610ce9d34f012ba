// The one model of all tabs, and the workers that a page's policy would not let its script start.
// In Chrome this is an offscreen document, and in Firefox part of the background page.

import { load } from "definienda";
import { divide } from "../pkg/src/passages.js";
import type { GlossaryModel } from "../pkg/src/prose.js";
import type { ProseRequest } from "../pkg/src/protocol.js";
import { answer } from "./messages.js";

/** Firefox ends a background page after 30 seconds without a message. */
const IDLE_MS = 25_000;
/** A longer call would start more workers, each with a copy of the model. */
const BATCH_LENGTH = 1500;

const inPackage = (path: string) => chrome.runtime.getURL(`definienda/${path}`);

let model: Promise<GlossaryModel> | undefined;
const closers = new Set<() => void>();
let [calls, timer] = [0, 0];

answer("manifest", () =>
  whileBusy(async () => (await fetch(inPackage("model-light/manifest.json"))).text()),
);

answer("tag", (inputs) =>
  whileBusy(async () => {
    model ??= load({ model: "light" }) as Promise<GlossaryModel>;
    const found = [];
    for (const batch of divide(inputs, BATCH_LENGTH))
      found.push(...(await (await model).tagForGlossary(batch)));
    return found;
  }),
);

// Each page has a worker of its own, so that none can reach another's job.
chrome.runtime.onConnect.addListener((port) => {
  const worker = new Worker(inPackage("worker-prose.js"), { type: "module" });
  const close = () => {
    closers.delete(close);
    worker.terminate();
    port.disconnect();
  };
  closers.add(close);
  port.onDisconnect.addListener(close);
  port.onMessage.addListener(({ job, call, args }: ProseRequest) => {
    postponeRest();
    worker.postMessage({ method: "prose", wasmUrl: inPackage("prose.wasm"), job, call, args });
  });
  worker.onerror = close;
  worker.onmessage = ({ data }) => {
    port.postMessage(data);
  };
});

postponeRest();

async function whileBusy<T>(work: () => Promise<T>): Promise<T> {
  calls += 1;
  try {
    return await work();
  } finally {
    calls -= 1;
    postponeRest();
  }
}

function postponeRest(): void {
  clearTimeout(timer);
  timer = setTimeout(rest, IDLE_MS);
}

function rest(): void {
  if (calls > 0) return;
  for (const close of closers) close();
  model?.then(
    (loaded) => {
      loaded.dispose();
    },
    () => undefined,
  );
  model = undefined;
  if (location.pathname === "/host.html") window.close();
}

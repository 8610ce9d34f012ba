// reader.js on the web, with a model of its own.

import { load, type LoadOptions } from "definienda";
import type { GlossaryModel } from "../../pkg/src/prose.js";
import { keepOffline } from "../keep-offline.js";
import { Reader } from "./app.js";
import { fetchFile } from "./files.js";

const query = new URLSearchParams(location.search);

new Reader({
  fetchFile: (url, signal) => fetchFile(url, { signal }),
  async openTagger(onProgress) {
    // `load` rejects a device that it does not know.
    const device = (query.get("device") ?? "auto") as LoadOptions["device"];
    const name = query.get("model") === "light" ? "light" : "default";
    const model = (await load({ model: name, device, onProgress })) as GlossaryModel;
    return {
      manifest: model.manifest,
      tag: model.tagForGlossary,
      saveMemory: model.saveMemory.bind(model),
    };
  },
}).start();
keepOffline();

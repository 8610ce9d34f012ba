// Which model the page runs: one that ships, or a folder from the visitor's disk.

import { load, type LoadOptions, type Model } from "definienda";
import { page } from "./elements.js";
import { showLoading, showProgress, showReady } from "./status.js";

// `load` rejects a device that it does not know.
export const device = (new URLSearchParams(location.search).get("device") ??
  "auto") as LoadOptions["device"];

/** A model that ships, or the files of a folder. */
type Choice = "default" | "light" | File[];

export const shippedButtons = [
  ["default", page.useDefault],
  ["light", page.useLight],
] as const;

let chosen: Choice = "default";
let loading: Promise<Model> | undefined;
let loaded: Model | undefined;
let tagger: Model | undefined;
let wanted = new AbortController();

export function isLoaded(): boolean {
  return loaded !== undefined;
}

/** It stays when a model for another task is opened, to find the entities for one of relations. */
export function lastTagger(): Model | undefined {
  return tagger;
}

/** The model, loaded once. After a failure, the next call tries again. */
export function getModel(): Promise<Model> {
  loading ??= loadModel(wanted.signal);
  return loading;
}

export function chooseModel(choice: Choice): void {
  if (choice === chosen) return;
  wanted.abort();
  wanted = new AbortController();
  if (loaded !== tagger) loaded?.dispose();
  loaded = loading = undefined;
  for (const [name, button] of shippedButtons) {
    button.setAttribute("aria-pressed", String(name === choice));
  }
  if (typeof choice === "string") {
    chosen = choice;
    page.modelName.textContent = "";
  } else {
    chosen = choice.filter((file) => file.webkitRelativePath.split("/").length <= 2);
    const name = choice[0]?.webkitRelativePath.split("/")[0] ?? "an empty folder";
    page.modelName.textContent = `Model: ${name}, read from your disk`;
  }
}

async function loadModel(signal: AbortSignal): Promise<Model> {
  const verb = typeof chosen === "string" ? "Downloading" : "Reading";
  showLoading();
  try {
    loaded = await load({
      model: chosen,
      device,
      signal,
      onProgress: (progress) => {
        showProgress(progress, verb);
      },
    });
    if (loaded.task === "tag") {
      tagger?.dispose();
      tagger = loaded;
    }
    showReady(loaded.device);
    return loaded;
  } catch (error) {
    if (!signal.aborted) loading = undefined;
    throw error;
  }
}

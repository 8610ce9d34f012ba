// Which model the page runs: one that ships, or a folder from the visitor's disk.

import { load, type LoadOptions, type Model } from "definienda";
import { withStorage } from "../pkg/src/storage.js";
import { isStored } from "../pkg/src/worker/manifest.js";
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

/** In localStorage, if the visitor chose the light model. */
const PREFERS_LIGHT = "definienda-demo-light";

let chosen: Choice = withStorage((storage) => PREFERS_LIGHT in storage) ? "light" : "default";
let folderName: string | undefined;
let loading: Promise<Model> | undefined;
let loaded: Model | undefined;
let tagger: Model | undefined;
let wanted = new AbortController();

showChoice();

export function chosenModel(): Choice {
  return chosen;
}

/** The name of the folder, if the model is the visitor's own. */
export function ownModelName(): string | undefined {
  return folderName;
}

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
  if (typeof choice === "string") {
    [chosen, folderName] = [choice, undefined];
    withStorage((storage) => {
      if (choice === "light") storage.setItem(PREFERS_LIGHT, "");
      else storage.removeItem(PREFERS_LIGHT);
    });
  } else {
    chosen = choice.filter((file) => file.webkitRelativePath.split("/").length <= 2);
    folderName = choice[0]?.webkitRelativePath.split("/")[0] ?? "an empty folder";
  }
  showChoice();
}

/** A folder is named only once it has turned out to be a model. */
function showChoice(): void {
  for (const [name, button] of shippedButtons) {
    button.setAttribute("aria-pressed", String(name === chosen));
  }
  page.modelName.textContent =
    folderName && loaded ? `Model: ${folderName}, read from your disk` : "";
}

async function isOnThisDevice(choice: Choice): Promise<boolean> {
  const folder = choice === "light" ? "model-light" : "model";
  return (
    typeof choice !== "string" ||
    isStored(new URL(`definienda/${folder}/manifest.json`, import.meta.url))
  );
}

async function loadModel(signal: AbortSignal): Promise<Model> {
  const model = chosen;
  showLoading();
  const verb = (await isOnThisDevice(model)) ? "Opening" : "Downloading";
  try {
    loaded = await load({
      model,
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
    showChoice();
    showReady(loaded.device);
    return loaded;
  } catch (error) {
    if (!signal.aborted) loading = undefined;
    throw error;
  }
}

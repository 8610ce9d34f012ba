// How the model is doing: loading, running or failing.

import { DefiniendaError, type Device, type Progress } from "definienda";
import { page } from "./elements.js";
import { DEVICE_NAMES, duration, megabytes, messageOf } from "./format.js";

export function showLoading(): void {
  page.loading.hidden = false;
  page.loadingLabel.textContent = "Starting…";
  page.progress.removeAttribute("value");
}

export function showProgress({ loaded, total }: Progress, verb: string): void {
  page.progress.value = loaded / total;
  page.loadingLabel.textContent =
    loaded < total
      ? `${verb} the model: ${megabytes(loaded)} of ${megabytes(total)} MB`
      : "Preparing the model…";
}

export function showReading(share: number): void {
  page.loading.hidden = false;
  page.time.textContent = "";
  page.progress.value = share;
  page.loadingLabel.textContent = `Reading the text: ${Math.floor(100 * share)}%`;
}

export function showReady(device: Device, milliseconds?: number): void {
  page.loading.hidden = true;
  page.device.textContent = DEVICE_NAMES[device];
  page.time.textContent = milliseconds === undefined ? "" : duration(milliseconds);
}

/** `folder` names the visitor's own model, if that is what failed to load. */
export function showFailure(error: unknown, folder?: string): void {
  const code = error instanceof DefiniendaError ? error.code : undefined;
  const isWrongFolder = folder !== undefined && code === "model";
  const what = isWrongFolder ? `“${folder}” could not be opened` : "The model could not run";
  page.loading.hidden = true;
  page.time.textContent = "";
  page.failure.hidden = false;
  page.failureMessage.textContent = `${what}: ${messageOf(error)}`;
  page.retry.hidden = isWrongFolder;
  page.openAnother.hidden = page.backToDefault.hidden = !isWrongFolder;
  page.useCpu.hidden = code !== "device";
  page.failure.scrollIntoView({ block: "nearest" });
}

export function hideFailure(): void {
  page.failure.hidden = true;
}

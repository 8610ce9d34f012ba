// How the reading goes, and why it failed.

import { messageOf } from "../format.js";
import { page } from "./elements.js";

export interface Remedy {
  label: string;
  act: () => void;
}

/** Without a text, shows nothing. */
export function showStatus(text = "", share?: number): void {
  if (page.status.textContent !== text) page.status.textContent = text;
  page.progress.hidden = share === undefined;
  page.progress.value = share ?? 0;
}

export function showFailure(error: unknown, remedy?: Remedy): void {
  showStatus();
  page.failure.textContent = messageOf(error);
  page.retry.hidden = !remedy;
  page.retry.textContent = remedy?.label ?? "";
  page.retry.onclick = remedy?.act ?? null;
}

export function hideFailure(): void {
  showFailure("");
}

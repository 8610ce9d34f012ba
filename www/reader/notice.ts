// How the reading goes, and why it failed.

import { messageOf } from "../format.js";
import { page } from "./elements.js";

export interface Remedy {
  label: string;
  act: () => void;
}

/** A remark lies over the page, so it goes after a while. */
const REMARK_MS = 15_000;
let timer: number | undefined;

/** Without a text, shows nothing. */
export function showStatus(text = "", share?: number): void {
  clearTimeout(timer);
  if (page.status.textContent !== text) page.status.textContent = text;
  page.progress.hidden = share === undefined;
  page.progress.value = share ?? 0;
}

export function showRemark(text: string): void {
  showStatus(text);
  timer = setTimeout(showStatus, REMARK_MS);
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

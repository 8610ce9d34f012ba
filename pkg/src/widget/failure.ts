import { type ErrorCode, messageOf } from "../errors.js";

/** Tells the page's author of a failure, and gives its code. */
export function announce(error: unknown): ErrorCode {
  // index.js has a DefiniendaError of its own, so `instanceof` would miss those.
  const { code } = Object(error) as { code?: ErrorCode | number };
  const detail = { code: typeof code === "string" ? code : "runtime", message: messageOf(error) };
  console.warn(`definienda: ${detail.message}`);
  document.dispatchEvent(new CustomEvent("definienda:error", { detail }));
  return detail.code;
}

import { DefiniendaError, messageOf } from "../errors.js";
import { fetchFile } from "./download.js";

/** Fetches a WebAssembly module, and gives it to its bindings' `init`. */
export async function startModule(
  init: (options: { module_or_path: Response }) => Promise<unknown>,
  url: URL,
): Promise<void> {
  const response = await fetchFile(url).catch((error: unknown) =>
    // Offline, the browser may still have the copy of an earlier visit.
    fetchFile(url, { cache: "only-if-cached", mode: "same-origin" }).catch(() => {
      throw error;
    }),
  );
  try {
    await init({ module_or_path: response });
  } catch (error) {
    throw new DefiniendaError("runtime", `${url.href}: ${messageOf(error)}`);
  }
}

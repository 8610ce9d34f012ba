import { DefiniendaError, messageOf } from "../errors.js";
import { fetchFile } from "./download.js";

/** Fetches a WebAssembly module, and gives it to its bindings' `init`. */
export async function startModule(
  init: (options: { module_or_path: Response }) => Promise<unknown>,
  url: URL,
): Promise<void> {
  const response = await fetchFile(url);
  try {
    await init({ module_or_path: response });
  } catch (error) {
    throw new DefiniendaError("runtime", `${url.href}: ${messageOf(error)}`);
  }
}

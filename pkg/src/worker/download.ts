import { DefiniendaError, messageOf } from "../errors.js";

/** A download fails once it has brought nothing for this long. A slow one may take any time. */
const STALL_MS = 20_000;

interface Fetching extends Pick<RequestInit, "cache" | "mode"> {
  stallMs?: number;
  /** Takes the body as it arrives, and leaves none in the response. */
  onChunk?: (chunk: Uint8Array) => void;
}

/**
 * Fetches the whole of a file that is not a web page, or throws an error that names it.
 * If the host refused, that has its `status`.
 */
export async function fetchFile(
  url: URL,
  { cache, mode, stallMs = STALL_MS, onChunk }: Fetching = {},
): Promise<Response> {
  const controller = new AbortController();
  const fail = (cause: string, status?: number): never => {
    controller.abort();
    throw Object.assign(new DefiniendaError("download", `${url.href}: ${cause}`), { status });
  };
  const wait = async <T>(step: Promise<T>, cause: string) => {
    const timer = setTimeout(() => {
      cause = `nothing arrived for ${stallMs / 1000} seconds`;
      controller.abort();
    }, stallMs);
    try {
      return await step;
    } catch (error) {
      return fail(controller.signal.aborted ? cause : `${cause} (${messageOf(error)})`);
    } finally {
      clearTimeout(timer);
    }
  };

  const request = fetch(url, { cache, mode, signal: controller.signal });
  const response = await wait(request, "the request failed");
  const { status } = response;
  if (!response.ok) fail(`the server answered with status ${status}`, status);
  if (response.headers.get("content-type")?.startsWith("text/html")) {
    fail("the server answered with an HTML page, so the file is probably missing", status);
  }
  const reader = (onChunk ? response : response.clone()).body?.getReader();
  while (reader) {
    const { value } = await wait(reader.read(), "the download was cut off");
    if (!value) break;
    onChunk?.(value);
  }
  return response;
}

/** Downloads a file of `size` bytes straight into one buffer. A shorter file gives fewer bytes. */
export async function download(
  url: URL,
  size: number,
  onProgress: (loaded: number) => void,
): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(size);
  let loaded = 0;
  const onChunk = (chunk: Uint8Array) => {
    if (loaded + chunk.length > size) {
      throw new DefiniendaError("model", `${url.href}: longer than the manifest's ${size} bytes`);
    }
    bytes.set(chunk, loaded);
    loaded += chunk.length;
    onProgress(loaded);
  };
  // Always revalidated, or the HTTP cache could answer a retry with a bad copy.
  await fetchFile(url, { cache: "no-cache", onChunk });
  return bytes.subarray(0, loaded);
}

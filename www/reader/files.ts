// From a file or an address to what it holds.

import { messageOf } from "../format.js";

/** As the command's limit for one passage. */
const TEXT_LIMIT = 2 ** 24;
/** prose/src/read/pdf has the same, but hears of a file only once that is in memory. */
const PDF_LIMIT = 2 ** 29;

/** Refuses one that is past the limit. */
export async function isPdf(file: File): Promise<boolean> {
  const start = await file.slice(0, 5).text();
  const verdict = start === "%PDF-" || /\.pdf$/i.test(file.name);
  checkSize(file, verdict ? PDF_LIMIT : TEXT_LIMIT);
  return verdict;
}

/** With the extension that tells its markup. */
export async function textOf(file: File): Promise<{ text: string; from: string }> {
  const from = file.type === "text/html" ? "html" : (file.name.split(".").at(-1) ?? "");
  try {
    return {
      text: new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer()),
      from,
    };
  } catch {
    throw new Error("this is neither a PDF nor text in UTF-8; save it as one of those");
  }
}

export async function fetchFile(url: URL, init: RequestInit): Promise<File> {
  const response = await fetch(url, init).catch((error: unknown) => {
    const advice = "its site may not allow that. Save the file, and open it here";
    throw new Error(`it could not be fetched (${messageOf(error)}); ${advice}`);
  });
  if (!response.ok) throw new Error(`the server answered with status ${response.status}`);
  const blob = await response.blob();
  return new File([blob], nameOf(url), { type: blob.type.split(";")[0] });
}

export function nameOf(url: URL): string {
  const name = url.pathname.split("/").at(-1) ?? "";
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

/** Nothing over plain http, where a browser has no hash function. */
export async function hashOf(blob: Blob): Promise<string | undefined> {
  const digest = await (crypto as Partial<Crypto>).subtle?.digest(
    "SHA-256",
    await blob.arrayBuffer(),
  );
  return digest && btoa(String.fromCharCode(...new Uint8Array(digest)));
}

function checkSize({ size }: File, limit: number): void {
  if (size <= limit) return;
  throw new Error(
    `it has more than ${limit / 2 ** 20} MiB, which is the limit; split it into parts`,
  );
}

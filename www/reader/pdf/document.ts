// Opening a PDF in a worker of pdf.js.

import { getDocument, type PDFDocumentProxy, PDFWorker } from "pdfjs-dist";
import { messageOf } from "../../format.js";

export interface Opened {
  document: PDFDocumentProxy;
  /** Rejects if the worker gives up. Whatever was asked of the document then never ends. */
  refusal: Promise<never>;
  close: () => void;
}

const inFolder = (path: string) => new URL(`pdfjs/${path}`, document.baseURI).href;
let stylesheet: Promise<unknown> | undefined;

export function adoptStylesheet(): Promise<unknown> {
  return (stylesheet ??= new Promise((resolve) => {
    const link = document.createElement("link");
    Object.assign(link, {
      rel: "stylesheet",
      href: inFolder("viewer.css"),
      onload: resolve,
      onerror: resolve,
    });
    // Before the reader's own, which has the last word.
    document.head.prepend(link);
  }));
}

export async function openDocument(file: File, options = {}): Promise<Opened> {
  const data = await file.arrayBuffer();
  const port = new Worker(inFolder("worker.js"), { type: "module" });
  const refusal = new Promise<never>((_, reject) => {
    port.addEventListener("error", () => {
      reject(Object.assign(new Error("pdf.js could not be started"), { code: "download" }));
    });
    port.addEventListener("message", ({ data }: MessageEvent<{ refusal?: string }>) => {
      if (data.refusal) reject(new Error(data.refusal));
    });
  });
  const task = getDocument({
    data,
    worker: PDFWorker.create({ port, verbosity: 0 }),
    verbosity: 0,
    isEvalSupported: false,
    cMapUrl: inFolder("cmaps/"),
    iccUrl: inFolder("iccs/"),
    standardFontDataUrl: inFolder("standard_fonts/"),
    wasmUrl: inFolder("wasm/"),
    ...options,
  });
  const close = () => {
    void Promise.race([task.destroy(), refusal])
      .catch(() => undefined)
      .then(() => {
        port.terminate();
      });
  };
  try {
    return { document: await Promise.race([task.promise.catch(explain), refusal]), refusal, close };
  } catch (error) {
    close();
    throw error;
  }
}

function explain(error: unknown): never {
  const isEncrypted = (error as Error).name === "PasswordException";
  const locked = "the PDF is encrypted, and needs a password; save a copy without one";
  throw new Error(isEncrypted ? locked : `the PDF is broken (${messageOf(error)})`);
}

// The reader, on the web and in the extension: opens a document, and shows what is found in it.

import type { Pdf } from "definienda-pdf";
import { type Job, Prose, settingsOf, type Tag } from "../../pkg/src/prose.js";
import type { Progress } from "../../pkg/src/types.js";
import { History } from "../../pkg/src/widget/history.js";
import { count, messageOf } from "../format.js";
import { ArticleView, type Paragraph } from "./article-view.js";
import { draw, showCardsOf } from "./cards.js";
import { page } from "./elements.js";
import { type Entry, marksOf } from "./entries.js";
import { hashOf, isPdf, nameOf, textOf } from "./files.js";
import { followJumpsIn, jump } from "./jumps.js";
import { hideFailure, type Remedy, showFailure, showRemark, showStatus } from "./notice.js";
import { Reading } from "./reading.js";
import { list, offerToSave, showSide } from "./side.js";
import type { View } from "./view.js";

export interface Tagger {
  manifest: Uint8Array;
  tag: Tag;
  saveMemory?: (isSaving: boolean) => void;
}

/** What differs between the web page and the extension. */
export interface Host {
  openTagger: (onProgress: (progress: Progress) => void) => Promise<Tagger>;
  fetchFile: (url: URL, signal: AbortSignal) => Promise<File>;
  /** What a user can do if an address can't be fetched. */
  remedy?: (url: URL, retry: () => void) => Remedy | undefined;
}

/** What is remembered of a document. */
interface Result {
  /** A hash of the model, and of all else that the entries depend on. */
  method?: string;
  entries: Entry[];
  blankPages?: number;
}

/** A longer PDF takes so much of a tab's memory that the model should take less. */
const BOOK_PAGES = 200;

const prose = new Prose({
  script: new URL("definienda/worker-readers.js", import.meta.url),
  wasm: new URL("definienda/readers.wasm", import.meta.url),
});
const remembered = new History<Result>(`definienda reader ${new URL(".", import.meta.url).href}`);

export class Reader {
  readonly #host: Host;
  #tagger?: Promise<Tagger>;
  #view?: View;
  #latest = new AbortController();

  constructor(host: Host) {
    this.#host = host;
  }

  start(): void {
    page.open.onclick = () => {
      page.file.click();
    };
    page.file.onchange = () => {
      this.#choose(page.file.files);
      // Or choosing the same file again, after it has changed, would be no change.
      page.file.value = "";
    };
    addEventListener("dragover", (event) => {
      if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
    });
    addEventListener("drop", (event) => {
      if (event.dataTransfer?.files.length) event.preventDefault();
      this.#choose(event.dataTransfer?.files);
    });
    // A failure is told when a document needs the model.
    this.#model().catch(() => undefined);
    const address = new URLSearchParams(location.search).get("file");
    if (address) void this.#open(address);
    else this.#choose(page.file.files);
  }

  #choose(files?: FileList | null): void {
    if (files?.[0]) void this.#open(files[0]);
  }

  #model(): Promise<Tagger> {
    const report = ({ loaded, total }: Progress) => {
      showStatus(
        loaded < total ? "Loading the model" : "",
        loaded < total ? loaded / total : undefined,
      );
    };
    return (this.#tagger ??= this.#host.openTagger(report).catch((error: unknown) => {
      this.#tagger = undefined;
      throw error;
    }));
  }

  async #open(source: File | string): Promise<void> {
    this.#latest.abort();
    const { signal } = (this.#latest = new AbortController());
    const isAddress = typeof source === "string" && URL.canParse(source, location.href);
    const url = isAddress ? new URL(source, location.href) : undefined;
    const name = url ? nameOf(url) || url.host : source instanceof File ? source.name : source;
    let file = source instanceof File ? source : undefined;
    hideFailure();
    showStatus("Opening…");
    try {
      if (url) file = await this.#host.fetchFile(url, signal);
      if (!file) throw new Error("this is not an address");
      await this.#read(file, name, signal);
    } catch (error) {
      if (signal.aborted) return;
      const own = (Object(error) as { code?: unknown }).code;
      const code = url && !file ? "download" : typeof own === "string" ? own : "input";
      const act = () => void this.#open(file ?? source);
      const retry = code === "download" ? { label: "Try again", act } : undefined;
      const message = `${name}: ${messageOf(error)}`;
      showFailure(message, (url && !file ? this.#host.remedy?.(url, act) : undefined) ?? retry);
      document.dispatchEvent(new CustomEvent("definienda:error", { detail: { code, message } }));
    }
  }

  async #read(file: File, name: string, signal: AbortSignal): Promise<void> {
    const { pdf, text, from, hash } = await openFile(file);
    if (pdf) this.#show(pdf.view, name, signal);
    const { manifest, tag, saveMemory } = await this.#model();
    saveMemory?.((pdf?.pageCount ?? 0) > BOOK_PAGES);
    const size = JSON.stringify([file.size, pdf?.pageCount ?? 0]);
    const work = async (job: Job<never, Entry>) => {
      const paragraphs = await job.article<Paragraph>();
      if (!pdf && paragraphs.length === 0) throw new Error("no prose was found in it");
      const view = pdf?.view ?? this.#show(new ArticleView(paragraphs, draw), name, signal);
      const onEntries = (entries: Entry[]) => {
        signal.throwIfAborted();
        view.mark(marksOf(entries));
        // It would be drawn anew under the reader's hands.
        if (!page.side.matches(":focus-within, :hover")) void list(entries);
      };
      // Places count in the paragraphs, which another release may part otherwise.
      const method = await hashOf(new Blob([manifest.slice(), JSON.stringify(paragraphs)]));
      let result = hash ? await remembered.reading(hash) : undefined;
      if (!result || result.method !== method) {
        const reading = new Reading(job, tag, view, { signal, onEntries, onProgress: showStatus });
        const blankPages = await pdf?.withGlyphs((glyphs) => reading.layOut(glyphs));
        result = { method, blankPages, entries: await reading.read() };
      }
      if (hash) await remembered.record({ page: hash, entries: [] }, result);
      onEntries(result.entries);
      await list(result.entries);
      finish(view, name, result);
    };
    await prose.withJob(["Paper", text, from, size], settingsOf(manifest), work);
  }

  #show(view: View, name: string, signal: AbortSignal): View {
    if (signal.aborted) view.dispose?.();
    signal.throwIfAborted();
    this.#view?.dispose?.();
    this.#view?.scroller.remove();
    this.#view = view;
    document.title = page.name.textContent = name;
    page.welcome.hidden = true;
    page.pdfTools.hidden = !view.pageOf;
    showSide();
    Object.assign(view.scroller, { tabIndex: 0, role: "region", ariaLabel: name });
    page.stage.append(view.scroller);
    view.start?.();
    view.scroller.focus();
    showCardsOf(view);
    followJumpsIn(view.scroller);
    return view;
  }
}

async function openFile(
  file: File,
): Promise<{ pdf?: Pdf; text: string; from: string; hash?: string }> {
  if (!(await isPdf(file))) return { ...(await textOf(file)), hash: await hashOf(file) };
  const [{ openPdf }, hash] = await Promise.all([import("definienda-pdf"), hashOf(file)]);
  return { pdf: await openPdf(file, { draw, jump, page }), text: "", from: "pdf", hash };
}

function finish(view: View, name: string, { entries, blankPages }: Result): void {
  offerToSave(name, entries, prose);
  const found = entries.length > 0 ? "" : "No defined terms were found.";
  showRemark(
    blankPages ? `No text was found on ${count(blankPages, "page")}, which may be scanned.` : found,
  );
  const terms = entries
    .filter(({ kind }) => kind !== "symbol")
    .map(({ kind, term, score, place }) => ({
      kind,
      text: term,
      score,
      page: view.pageOf?.(place),
    }));
  document.dispatchEvent(new CustomEvent("definienda:done", { detail: { terms } }));
}

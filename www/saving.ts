// The glossary as a file, in the formats of `definienda glossary`.

import type { GlossaryEntry, GlossaryFormat } from "definienda";
import { create, page } from "./elements.js";
import { messageOf } from "./format.js";
import { getModel } from "./models.js";

const FILES: Record<GlossaryFormat | "jsonl", [extension: string, type: string]> = {
  markdown: ["md", "text/markdown"],
  html: ["html", "text/html"],
  csv: ["csv", "text/csv"],
  latex: ["tex", "application/x-tex"],
  text: ["txt", "text/plain"],
  jsonl: ["jsonl", "application/jsonl"],
};
/** A browser may read the file only once the visitor has said where it goes. */
const KEPT_MS = 60_000;

let offered = { text: "", entries: [] as GlossaryEntry[] };

export function offerToSave(text: string, entries: GlossaryEntry[] = []): void {
  offered = { text, entries };
  page.saving.hidden = entries.length === 0;
}

export async function save(): Promise<void> {
  const [{ text, entries }, format] = [offered, page.saveFormat.value as keyof typeof FILES];
  const [extension, type] = FILES[format];
  page.copyStatus.textContent = "";
  try {
    const content =
      format === "jsonl"
        ? rowOf(text, entries)
        : await (await getModel()).formatGlossary(entries, format);
    const link = create("a");
    link.download = `glossary.${extension}`;
    link.href = URL.createObjectURL(new Blob([content], { type }));
    link.click();
    setTimeout(() => {
      URL.revokeObjectURL(link.href);
    }, KEPT_MS);
  } catch (error) {
    page.copyStatus.textContent = `Not saved: ${messageOf(error)}`;
  }
}

/** JSON Lines count in code points. */
function rowOf(text: string, entries: GlossaryEntry[]): string {
  const pairs = Array.from(text.matchAll(/[\u{10000}-\u{10ffff}]/gu), ({ index }) => index);
  const codePoints = (units: number) => units - pairs.filter((index) => index < units).length;
  const glossary = entries.map((entry) => ({
    ...entry,
    start: codePoints(entry.start),
    end: codePoints(entry.end),
    useRanges: undefined,
  }));
  return `${JSON.stringify({ text, glossary })}\n`;
}

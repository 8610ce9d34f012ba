// The glossary as a file, in the formats of `definienda glossary`.

import type { GlossaryEntry, GlossaryFormat } from "definienda";
import { download } from "./download.js";
import { page } from "./elements.js";
import { messageOf } from "./format.js";
import { getModel } from "./models.js";

let offered = { text: "", entries: [] as GlossaryEntry[] };

export function offerToSave(text: string, entries: GlossaryEntry[] = []): void {
  offered = { text, entries };
  page.saving.hidden = entries.length === 0;
}

export async function save(): Promise<void> {
  const [{ text, entries }, format] = [offered, page.saveFormat.value as GlossaryFormat | "jsonl"];
  page.copyStatus.textContent = "";
  try {
    const content =
      format === "jsonl"
        ? rowOf(text, entries)
        : await (await getModel()).formatGlossary(entries, format);
    download("glossary", format, content);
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

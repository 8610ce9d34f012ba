// Saving a glossary as a file.

import type { GlossaryFormat } from "definienda";
import { create } from "./dom.js";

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

export function download(name: string, format: keyof typeof FILES, content: string): void {
  const [extension, type] = FILES[format];
  const link = create("a");
  link.download = `${name}.${extension}`;
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.click();
  setTimeout(() => {
    URL.revokeObjectURL(link.href);
  }, KEPT_MS);
}

// Real paragraphs, in their natural order.

import { readFileSync } from "node:fs";
import type { Emphasis } from "definienda";
import type { Workload as Texts } from "../www/workloads.js";
import { output, PYTHON } from "./programs.js";

export interface Workload extends Texts {
  emphasis?: (Emphasis | undefined)[];
  /** Without it, definienda reads every token, as its peers do. */
  gate?: boolean;
}

const PARAGRAPHS = 200;

/** The same text in three ways, which are all one to a peer. `path` has JSON Lines. */
export function readBook(path: string, model: string): [Workload, Workload, Workload] {
  const lines = readFileSync(path, "utf8").trim().split("\n");
  // A book's first pages are not like the rest.
  const start = Math.max(0, (lines.length - PARAGRAPHS) >> 1);
  const rows = lines
    .slice(start, start + PARAGRAPHS)
    .map((line) => JSON.parse(line) as { text: string; emphasis?: Emphasis });
  const texts = rows.map(({ text }) => text);
  const input = JSON.stringify(texts);
  const counted = output(PYTHON, ["bench/onnx_peer.py", "count", model], { input });
  const book = { texts, lengths: JSON.parse(counted) as number[] };
  const emphasis = rows.map((row) => row.emphasis);
  return [
    { ...book, name: "book with emphasis", emphasis, gate: true },
    { ...book, name: "book as plain text", gate: true },
    { ...book, name: "book, no gate" },
  ];
}

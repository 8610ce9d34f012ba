// Text that a program reads: a diagram's source, an address, the name of a file.

import { TEX } from "./formulas.js";
import type { Passage, Place } from "./passages.js";
import rules from "./word-rules.json" with { type: "json" };

export const SCRIPT_INPUT =
  ".mermaid,.language-mermaid,.plantuml,.graphviz,.wavedrom,.vega,.vega-lite,.vegalite," +
  ".flowchart,.sequence-diagram,.markmap,.nomnoml,.tikz,.kroki,.echarts,.chartjs,.abc-notation," +
  ".smiles,.geojson,.asciimath,.sage,.sagecell,.CodeMirror,.cm-editor,.monaco-editor," +
  ".ace_editor,[data-markdown],py-script,py-config,py-repl,math-field,md-block,zero-md";

const IN_PROSE = new RegExp(rules.machineText, "g");

const found = new WeakMap<Passage, [number, number][]>();

/** Whether a place starts or ends inside an address. A term such as "Node.js" may hold one whole. */
export function cutsMachineText({ passage, start, end }: Place): boolean {
  const ranges =
    found.get(passage) ??
    [...passage.text.matchAll(IN_PROSE)].map(({ 0: text, index }): [number, number] => [
      index,
      index + text.length,
    ]);
  found.set(passage, ranges);
  return ranges.some(([from, to]) => (from < start && start < to) || (from < end && end < to));
}

/** A custom element, or a `div` with an attribute, whose text is source code and no sentence. */
export function looksLikeScriptInput(element: Element): boolean {
  const { localName } = element;
  const isHook = localName.includes("-") || (localName === "div" && element.hasAttributes());
  if (!isHook || element.firstElementChild || element.matches(".definition,.defn")) return false;
  const text = element.textContent.replace(TEX, "x").trimEnd();
  return !/[.?!]$/.test(text) && rules.codeSigns.some((sign) => text.includes(sign));
}

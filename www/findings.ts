// What a model makes of a text, whatever its task.

import type { GlossaryEntry, Model, Relation, Span, Syntax } from "definienda";
import type { Draft } from "./editor.js";

export type Mark = Omit<Span, "term">;

export interface Item {
  kind?: GlossaryEntry["kind"];
  text: string;
  score: number;
  /** Shown beside it, where the model has several. */
  label?: string;
  /** Of its mark, if it has one. */
  start?: number;
  end?: number;
  meaning?: string;
  /** Of a term. */
  abbreviation?: string;
  /** Of an abbreviation's long form. */
  definition?: string;
  uses?: readonly (readonly [number, number])[];
}

export interface Findings {
  /** To be highlighted. */
  marks: Mark[];
  relations: Relation[];
  /** What one of the items is called. */
  noun: string;
  items: Item[];
  abbreviations: Item[];
  symbols: Item[];
  /** All three kinds, for saving. */
  glossary?: GlossaryEntry[];
  /** What came closest of the rest. */
  doubted: Item[];
  isLabelled: boolean;
}

const NOTHING = {
  marks: [],
  relations: [],
  abbreviations: [],
  symbols: [],
  doubted: [],
  isLabelled: false,
};
const MOST_DOUBTED = 12;

interface Asking {
  /** Finds the entities for a model of relations. */
  tagger?: Model;
  signal: AbortSignal;
  /** Hears how much of the text is read, from 0 to 1. */
  onProgress: (share: number, soFar: () => Findings) => void;
}

export async function find(
  draft: Draft,
  from: Syntax,
  model: Model,
  asking: Asking,
): Promise<Findings> {
  const [{ text }, { tagger, signal }] = [draft, asking];
  switch (model.task) {
    case "classify": {
      const asItems = async (minScore?: number) =>
        (await model.classify(text, { minScore, signal })).map(({ label, score }) => ({
          text: label,
          score,
        }));
      const [items, all] = [await asItems(), await asItems(0)];
      const rest = all.filter(({ text }) => items.every((item) => item.text !== text));
      return { ...NOTHING, noun: "label", items, doubted: rest.slice(0, MOST_DOUBTED) };
    }
    case "keyphrases":
      return { ...NOTHING, noun: "keyphrase", items: await model.keyphrases(text, { signal }) };
    case "relate":
      return relate(text, model, tagger, signal);
    default:
      return tag(draft, from, model, asking);
  }
}

async function tag(
  { text, emphasis: styled }: Draft,
  from: Syntax,
  model: Model,
  { signal, onProgress }: Asking,
): Promise<Findings> {
  const findsTerms = model.labels.join() === "TERM";
  const spans: Span[] = [];
  const asFound = (): Findings => ({
    ...NOTHING,
    marks: spans,
    noun: findsTerms ? "defined term" : "span",
    items: distinct(spans),
    isLabelled: model.labels.length > 1,
  });
  // A source has its own emphasis. What it was pasted with is an editor's colouring.
  const isRich = from === "text" && styled.length > 0;
  const entries = await model.glossary(text, {
    from,
    emphasis: isRich ? styled.map(({ start, end }) => [start, end] as const) : undefined,
    signal,
    onProgress: ({ done, total, spans: batch }) => {
      for (const span of batch) spans.push(span);
      onProgress(done / total, asFound);
    },
  });
  const findings = findsTerms ? { ...asFound(), ...chosen(text, entries, spans) } : asFound();
  // Near misses are of plain text, and would come from a source's comments too.
  if (spans.length === 0 && findings.items.length === 0 && from === "text") {
    findings.doubted = unlinked(await model.nearMisses(text, { signal }));
  }
  return findings;
}

/** A glossary, with its terms marked wherever the model found them defined. Other finds are doubted. */
function chosen(text: string, glossary: GlossaryEntry[], spans: Span[]) {
  const entries = glossary.filter(({ kind }) => kind !== "symbol");
  const starts = new Set(entries.map(({ start }) => start));
  const names = new Set(
    entries.map(({ term, meaning, definition }) => (definition ? meaning : term).toLowerCase()),
  );
  const uses = new Set(entries.flatMap(({ useRanges }) => useRanges.map(([start]) => start)));
  const others = spans.filter(({ start }) => !starts.has(start));
  const isKnown = ({ term, start }: Span) => names.has(term.toLowerCase()) || uses.has(start);
  const found = new Set(spans.map(({ start }) => start));
  const ofKind = (wanted: GlossaryEntry["kind"]) => glossary.filter(({ kind }) => kind === wanted);
  const marks = ofKind("term").map(({ start, end, score }) => {
    return { start, end, score, text: text.slice(start, end), label: "TERM" };
  });
  const asItem = (entry: GlossaryEntry): Item => ({
    ...entry,
    text: entry.term,
    uses: entry.useRanges.filter(([at]) => entry.kind === "symbol" || !found.has(at)),
  });
  return {
    marks: [...marks, ...others.filter(isKnown)],
    items: ofKind("term").map(asItem),
    abbreviations: ofKind("abbreviation").map(asItem),
    symbols: ofKind("symbol").map(asItem),
    glossary,
    doubted: unlinked(others.filter((span) => !isKnown(span))),
  };
}

/** As items that have no mark to lead to. */
function unlinked(spans: Span[]): Item[] {
  const items = distinct(spans).slice(0, MOST_DOUBTED);
  return items.map((item) => ({ ...item, start: undefined }));
}

async function relate(
  text: string,
  model: Model,
  tagger: Model | undefined,
  signal: AbortSignal,
): Promise<Findings> {
  if (!tagger?.labels.some((label) => model.entityLabels.includes(label))) {
    const wanted = model.entityLabels.join(", ");
    throw new Error(`it relates entities. First open a model that tags ${wanted}, then this one`);
  }
  const spans = await tagger.tag(text, { signal });
  const relations = await model.relate(text, spans, { signal });
  const items = relations.map(({ head, tail, label, score }) => ({
    text: `${spans[head]?.text ?? ""} → ${spans[tail]?.text ?? ""}`,
    label,
    score,
  }));
  return { ...NOTHING, marks: spans, relations, noun: "relation", items, isLabelled: true };
}

/** Each term once for each label, in order of first appearance and with its best score. */
function distinct(spans: Span[]): Item[] {
  const items = new Map<string, Item>();
  for (const { term, label, score, start } of spans) {
    const key = `${label}\n${term.toLowerCase()}`;
    const item = items.get(key) ?? { text: term, label, score, start };
    items.set(key, { ...item, score: Math.max(item.score, score) });
  }
  return [...items.values()];
}

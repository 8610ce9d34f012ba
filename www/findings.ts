// What a model makes of a text, whatever its task.

import type { Model, Relation, Span, Syntax } from "definienda";
import type { PageModel } from "../pkg/src/model.js";

export interface Item {
  text: string;
  score: number;
  /** Shown beside it, where the model has several. */
  label?: string;
}

export interface Findings {
  /** To be highlighted. */
  spans: Span[];
  relations: Relation[];
  /** What one of the items is called. */
  noun: string;
  items: Item[];
  /** What came closest of the rest. */
  doubted: Item[];
  isLabelled: boolean;
}

const NOTHING = { spans: [], relations: [], doubted: [], isLabelled: false };
const MOST_DOUBTED = 12;

/** `tagger` finds the entities for a model of relations. */
export async function find(
  text: string,
  from: Syntax,
  model: Model,
  tagger: Model | undefined,
  signal: AbortSignal,
): Promise<Findings> {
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
    default: {
      const spans = await model.tag(text, { from, signal });
      // Near misses are of plain text, and would come from a source's comments too.
      const nearMisses =
        spans.length > 0 || from !== "text" ? [] : await model.nearMisses(text, { signal });
      const isLabelled = model.labels.length > 1;
      const noun = model.labels.join() === "TERM" ? "defined term" : "span";
      const [items, doubted] = [await distinct(spans, model), await distinct(nearMisses, model)];
      return { spans, relations: [], noun, items, doubted, isLabelled };
    }
  }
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
  return { spans, relations, noun: "relation", items, doubted: [], isLabelled: true };
}

/** Each term once for each label, in whatever form, in order of first appearance and with its best score. */
async function distinct(spans: Span[], model: Model): Promise<Item[]> {
  const blocks = spans.map(({ term }) => ({ text: term, marked: [[0, term.length] as const] }));
  const outlines = spans.length > 1 ? await (model as PageModel).outline(blocks, []) : [];
  const items = new Map<string, Item>();
  spans.forEach(({ term, label, score }, index) => {
    const { names = [], inflected = [] } = outlines[index]?.terms[0]?.forms ?? {};
    const [key, ...others] = [names[0] ?? term, ...inflected].map((form) => `${label}\n${form}`);
    const known = [key, ...others].map((form) => items.get(form ?? "")).find(Boolean);
    const item = known ?? { text: term, label, score };
    item.score = Math.max(item.score, score);
    items.set(key ?? "", item);
  });
  return [...new Set(items.values())];
}

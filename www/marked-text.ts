// The visitor's text with its emphasis, its terms, abbreviations and symbols, and their later uses.

import { create } from "./dom.js";
import type { Draft } from "./editor.js";
import type { Findings, Item } from "./findings.js";
import { percent } from "./format.js";

/** The id of the mark that starts at an offset. */
export function idOfMark(start: number): string {
  return `term-${start}`;
}

/** One formula may give several. */
export function idOfSymbol(index: number): string {
  return `symbol-${index + 1}`;
}

interface Marking {
  start: number;
  end: number;
  element: HTMLElement;
}

export function markText({ text, emphasis }: Draft, findings?: Findings): DocumentFragment {
  const {
    marks = [],
    items = [],
    abbreviations = [],
    symbols = [],
    isLabelled = false,
  } = findings ?? {};
  const terms = marks.map(({ start, end, score, label }) => {
    const mark = create("mark");
    mark.id = idOfMark(start);
    mark.title = `${percent(score)} confident`;
    if (isLabelled) mark.dataset.label = label;
    return { start, end, element: mark };
  });
  const shortForms = abbreviations.map(({ start = 0, end = 0 }) => {
    const element = create("span", "", "abbreviation");
    element.id = idOfMark(start);
    return { start, end, element };
  });
  const uses = [...items, ...abbreviations].flatMap(({ start: defined = 0, uses = [] }) =>
    uses.map(([start, end]) => {
      const link = create("a", "", "definienda-use");
      link.href = `#${idOfMark(defined)}`;
      // The list of terms has the same definitions, and is a far shorter way for a keyboard.
      link.tabIndex = -1;
      return { start, end, element: link };
    }),
  );

  const write = styledWriter({ text, emphasis });
  const fragment = new DocumentFragment();
  let position = 0;
  const all = [...symbols.map(anchorOf), ...terms, ...shortForms, ...uses, ...formulasOf(symbols)];
  for (const { start, end, element } of all.sort((a, b) => a.start - b.start)) {
    if (start < position && start < end) continue;
    write(fragment, start);
    write(fragment.appendChild(element), end);
    position = Math.max(position, end);
  }
  write(fragment, text.length);
  return fragment;
}

/** It and the formulas have the markup of a marked site, which the cards read. */
function anchorOf({ text, meaning, start = 0 }: Item, index: number): Marking {
  const element = create("span", "", "definienda-symbol");
  element.id = idOfSymbol(index);
  element.dataset.name = create("code", text).outerHTML;
  element.dataset.meaning = create("span", meaning).innerHTML;
  return { start, end: start, element };
}

function formulasOf(symbols: Item[]): Marking[] {
  const formulas = new Map<number, Marking>();
  const at = (start: number, end: number) => {
    const formula = formulas.get(start) ?? { start, end, element: create("span") };
    formulas.set(start, formula);
    return formula.element;
  };
  symbols.forEach(({ start = 0, end = 0, uses = [] }, index) => {
    at(start, end).className = "symbol";
    for (const { dataset } of uses.map((range) => at(...range))) {
      dataset.definiendaSymbols = `${dataset.definiendaSymbols ?? ""} ${idOfSymbol(index)}`.trim();
    }
  });
  return [...formulas.values()];
}

/** Gives a function that appends the text from where its last call ended, up to an offset. */
function styledWriter({ text, emphasis }: Draft): (parent: ParentNode, end: number) => void {
  const edges = emphasis
    .flatMap(({ start, end, face }) => [
      { at: start, face, step: 1 },
      { at: end, face, step: -1 },
    ])
    .sort((a, b) => b.at - a.at);
  const depths = { em: 0, strong: 0 };
  let position = 0;
  return (parent, end) => {
    while (position < end) {
      for (let edge; (edge = edges.at(-1)) && edge.at <= position; edges.pop()) {
        depths[edge.face] += edge.step;
      }
      let holder = parent;
      for (const face of ["em", "strong"] as const) {
        if (depths[face] > 0) holder = holder.appendChild(create(face));
      }
      holder.append(text.slice(position, (position = Math.min(end, edges.at(-1)?.at ?? end))));
    }
  };
}

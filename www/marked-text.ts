// The visitor's text with its emphasis, its terms and their later uses.

import { create } from "./elements.js";
import type { Draft } from "./editor.js";
import type { Findings } from "./findings.js";
import { percent } from "./format.js";

/** The id of the mark that starts at an offset. */
export function idOfMark(start: number): string {
  return `term-${start}`;
}

export function markText({ text, emphasis }: Draft, findings?: Findings): DocumentFragment {
  const { marks = [], items = [], isLabelled = false } = findings ?? {};
  const terms = marks.map(({ start, end, score, label }) => {
    const mark = create("mark");
    mark.id = idOfMark(start);
    mark.title = `${percent(score)} confident`;
    if (isLabelled) mark.dataset.label = label;
    return { start, end, element: mark };
  });
  const uses = items.flatMap(({ start: defined = 0, uses = [] }) =>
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
  for (const { start, end, element } of [...terms, ...uses].sort((a, b) => a.start - b.start)) {
    if (start < position) continue;
    write(fragment, start);
    write(fragment.appendChild(element), (position = end));
  }
  write(fragment, text.length);
  return fragment;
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

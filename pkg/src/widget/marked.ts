// The terms that a page's author has marked.

import type { Passage } from "./passages.js";

export const MARKED_TERM = "dfn,em.dfn,.firstterm,dl.glossary>dt,dt[id^=term-]";

/** Anything longer is no term. */
const LONGEST = 200;

export function markedIn({ text, pieces }: Passage): [number, number][] {
  const ranges = new Map<Element, [number, number]>();
  let last: Element | null | undefined;
  for (const { node, start, end } of pieces) {
    // One inside another belongs to it.
    last = last?.contains(node) ? last : node.parentElement?.closest(MARKED_TERM);
    if (last) ranges.set(last, [ranges.get(last)?.[0] ?? start, end]);
  }
  return [...ranges.values()].flatMap(([from, to]): [number, number][] => {
    const term = text.slice(from, to);
    const start = to - term.trimStart().length;
    const { length } = term.trim();
    return length <= LONGEST && /[\p{L}\p{N}]/u.test(term) ? [[start, start + length]] : [];
  });
}

// What a reader sees in italics or bold.

import type { Passage } from "./passages.js";

/** Italics and bold each have their own ranges, which overlap where a text is both. */
export function emphasisOf({ block, pieces }: Passage): [number, number][] {
  // Where the prose is light, a regular weight looks bold.
  const bold = Math.min(600, Number(getComputedStyle(block).fontWeight) + 200);
  const faces: [number, number][][] = [[], []];
  for (const { node, start, end } of pieces) {
    // A formula or code has a font of its own, so its parent's counts, as for text.
    const { fontStyle, fontWeight } = getComputedStyle(node.parentElement ?? block);
    faces.forEach((ranges, face) => {
      if (!(face ? Number(fontWeight) >= bold : /^(italic|oblique)/.test(fontStyle))) return;
      const last = ranges.at(-1);
      if (last?.[1] === start) last[1] = end;
      else ranges.push([start, end]);
    });
  }
  return faces.flat();
}

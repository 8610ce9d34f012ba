// Relations as arrows between their entities, which stand in a row in the order of the text.

import type { Relation } from "definienda";
import { page } from "./elements.js";
import type { Mark } from "./findings.js";

/** In pixels. */
const SLOT = 130;
const RISE = 26;
const FOOT = 44;
const LONGEST_NAME = 16;

function draw(tag: string, attributes: Record<string, string | number>, text = ""): Element {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return element;
}

export function showArcs(spans: Mark[], relations: Relation[]): void {
  page.arcs.hidden = relations.length === 0;
  const related = new Set(relations.flatMap(({ head, tail }) => [head, tail]));
  const slots = new Map([...related].sort((a, b) => a - b).map((span, slot) => [span, slot]));
  const arcs = relations.map(({ head, tail, label }) => {
    const [from = 0, to = 0] = [slots.get(head), slots.get(tail)];
    return { from, to, label, width: Math.abs(to - from), level: 0 };
  });
  // An arc rises above the narrower ones that lie under it.
  const levels = Array<number>(slots.size).fill(0);
  for (const arc of arcs.sort((a, b) => a.width - b.width)) {
    const left = Math.min(arc.from, arc.to);
    arc.level = 1 + Math.max(...levels.slice(left, left + arc.width));
    levels.fill(arc.level, left, left + arc.width);
  }

  const ground = RISE * (1 + arcs.reduce((most, { level }) => Math.max(most, level), 0));
  const middle = (slot: number) => SLOT * (slot + 0.5);
  const picture = draw("svg", { width: SLOT * slots.size, height: ground + FOOT });
  for (const { from, to, label, level } of arcs) {
    const inward = (Math.sign(to - from) * 24) / level;
    const [start, end, top] = [middle(from) + inward, middle(to) - inward, ground - RISE * level];
    picture.append(
      draw("path", { d: `M${start} ${ground}V${top}H${end}V${ground}m-4-7l4 7l4-7` }),
      draw("text", { x: (start + end) / 2, y: top - 5, class: "kind" }, label),
    );
  }
  for (const [index, slot] of slots) {
    const { text = "", label = "" } = spans[index] ?? {};
    const name = text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME - 1)}…` : text;
    picture.append(
      draw("text", { x: middle(slot), y: ground + 19 }, name),
      draw("text", { x: middle(slot), y: ground + 36, class: "kind" }, label),
    );
  }
  page.arcs.replaceChildren(picture);
}

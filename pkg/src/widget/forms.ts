// The forms of a term, as Rust gave them, fitted to how a page spells its formulas.

import { parseInert } from "../cards/inert.js";
import type { Entry, Forms } from "../cards/terms.js";
import { spellFormula } from "./formulas.js";
import rules from "./word-rules.json" with { type: "json" };
import { keysOf, wordsOf } from "./words.js";

/** A term with a formula is spelt one way in TeX and another once it is rendered. */
export function formsOf(entry: Entry): Forms[] {
  const forms = entry.forms ?? supplyForms(entry);
  if (!entry.html) return [forms];
  const rendered = parseInert(entry.html);
  for (const math of rendered.querySelectorAll("math")) {
    math.replaceWith(`\\(${spellFormula(math)}\\)`);
  }
  return [forms, respell(forms, entry.term, rendered.textContent) ?? forms];
}

/** The forms of the name `from`, for a name `to` that differs from it only in its formulas. */
function respell({ names, inflected }: Forms, from: string, to: string): Forms | undefined {
  const [old, fresh] = [keysOf(from), keysOf(to)];
  const change = (form: string) =>
    form
      .split(" ")
      .map((key, index) => (key === old[index] ? fresh[index] : key))
      .join(" ");
  if (old.length !== fresh.length) return undefined;
  return { names: names.map(change), inflected: inflected.map(change) };
}

/** For a terms.json of the first release, which has none. They are made from Rust's tables. */
function supplyForms({ term, aliases = [] }: Entry): Forms {
  const names = [term, ...aliases]
    .filter((name) => wordsOf(name).some(({ key, isInset }) => !isInset && key.length > 1))
    .map((name) => keysOf(name).join(" "));
  const inflected = names.flatMap((name) => {
    const end = Math.min(...rules.prepositions.map((word) => (name + word).indexOf(word)));
    const [head, rest] = [name.slice(0, end), name.slice(end)];
    const isPlural = /\S{3}s$/.test(head) && !rules.notPlural.some((end) => head.endsWith(end));
    return rules.endings
      .map((pair) => (isPlural ? [...pair].reverse() : pair))
      .filter(([ending = ""]) => head.endsWith(ending))
      .map(([ending = "", other = ""]) => head.slice(0, end - ending.length) + other + rest);
  });
  return { names, inflected };
}

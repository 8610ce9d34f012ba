// symbols.js: the part of the widget that only a page with symbols needs.

import styles from "../cards/symbols.css";
import { boundsOf, listSymbols, type Row } from "../cards/symbols.js";
import type { Entry, Formula } from "../cards/terms.js";
import { adoptStyles, type Ui } from "../cards/ui.js";
import type { Navigation } from "./navigation.js";
import { mapPaced } from "./pace.js";
import { type Passage, piecesOf, type Place } from "./passages.js";
import type { Use } from "./pointer.js";
import type { Defined, Findings } from "./source.js";
import { typesetName } from "./symbol-names.js";
import { spellingsOf } from "./tex.js";

let hasStyles = false;

/** A page's symbols where they are given, and the formulas that hold them. */
export async function findSymbols(
  { notation }: Findings,
  passages: Passage[],
  { host: { shadowRoot } }: Ui,
  navigation: Navigation,
): Promise<[Defined[], Use[]]> {
  if (!notation) return [[], []];
  if (!hasStyles && shadowRoot) adoptStyles(shadowRoot, styles);
  hasStyles = true;

  const { formulas } = notation;
  const byTex = await findByTex(
    formulas.filter(({ place }) => place === undefined),
    passages,
  );
  const places = formulas.map((formula) => formula.place ?? byTex.get(formula));
  // A symbol whose own formula is lost may have been given another meaning, so it is left out.
  const symbols = await mapPaced(notation.symbols, (symbol, index): Defined | undefined => {
    const { term, meaning: text, meaningHtml, formula, id = `symbol-${index + 1}` } = symbol;
    const place = places[formula];
    if (!place) return undefined;
    const html = typesetName(symbol.html, elementOf(place));
    const definition = { text, html: meaningHtml, url: new URL(`#${id}`, location.href).href };
    return { ...place, score: 1, entry: { kind: "symbol", term, html, definition } };
  });

  const rowOf = (entry: Entry): Row => [
    entry.html ?? "",
    entry.definition.html ?? "",
    navigation.link(entry),
  ];
  const uses = await mapPaced(formulas, (formula, index): Use[] => {
    const place = places[index];
    const held = formula.symbols.flatMap((symbol) => symbols[symbol]?.entry ?? []);
    if (!place || !held.length || piecesOf(place).some((piece) => piece.isInteractive)) return [];
    const element = elementOf(place);
    const bounds = element && (() => boundsOf(element));
    return [{ ...place, entry: () => listSymbols(held.map(rowOf)), bounds }];
  });
  return [symbols.filter((symbol) => !!symbol), uses.flat()];
}

/** If the page has another number of formulas with some TeX than the file had, none is found. */
async function findByTex(formulas: Formula[], passages: Passage[]): Promise<Map<Formula, Place>> {
  const alike = new Map(formulas.map(({ tex }) => [tex, [] as Place[]]));
  for (const passage of formulas.length ? passages : []) {
    await mapPaced(passage.isHeading ? [] : passage.pieces, (piece) => {
      if (piece.kind !== "formula") return;
      const tex = spellingsOf(piece).find((spelling) => alike.has(spelling));
      if (tex) alike.get(tex)?.push({ passage, start: piece.start, end: piece.end });
    });
  }
  const found = new Map<Formula, Place>();
  for (const formula of formulas) {
    const all = alike.get(formula.tex) ?? [];
    const place = all.length === formula.of && all[formula.nth ?? -1];
    if (place) found.set(formula, place);
  }
  return found;
}

/** Unless the formula is still text. */
function elementOf(place: Place): Element | undefined {
  const node = piecesOf(place)[0]?.node;
  return node instanceof Element ? node : undefined;
}

// What a reader sees of a page, written out for Rust, which reads it as `definienda site` reads a file.

import { wellFormed } from "../passages.js";
import { FORMULA, plainText } from "./formulas.js";
import { copyMath } from "./mathml.js";
import { isDue, mapPaced, pause } from "./pace.js";
import { displayOf, isBlock, type Passage, type Piece, type Place } from "./passages.js";
import { isHidden } from "./visibility.js";

/** Browsers' parsers stop nesting here too. */
const DEPTH_LIMIT = 512;
const UNSEEN = "script,style,template,noscript";
/** What is in these is never prose. */
const OPAQUE = "svg,iframe,object,select,textarea,canvas,video,audio";

/** Rust takes these for the formula that is in them. */
const WRAPPER = ".arithmatex,div.math,.MathJax_Display";

/** The index of a node, and an offset in its text. */
type Position = [node: number, offset: number];
export type Extent = [start: Position, end: Position];

/** What only a browser can tell of an element. prose/web/src/page.rs has the same names. */
type Role =
  "root" | "excluded" | "block" | "formula" | "display" | "italic" | "upright" | "bold" | "medium";

interface Font {
  isItalic: boolean;
  isBold: boolean;
  /** Of the block around. Where the prose is light, a regular weight looks bold. */
  baseWeight: number;
}

const PLAIN: Font = { isItalic: false, isBold: false, baseWeight: 400 };

export class Mirror {
  /** JSON for each node, in document order. */
  readonly lines: string[] = [];
  /** Changes with the lines. */
  digest = "";
  language = "en";
  /** For each line. All the MathML of a formula comes from its element. */
  readonly #origins: Node[] = [];
  readonly #indices = new Map<Element, number>();
  readonly #ignore?: string;
  #hashes = [0, 0];

  private constructor(ignore?: string) {
    this.#ignore = ignore;
  }

  static async of(roots: Element[], ignore?: string): Promise<Mirror> {
    const mirror = new Mirror(ignore);
    // The elements around the content tell its role too.
    const around = new Set<Element>();
    for (const root of roots) {
      for (let outer = root.parentElement; outer; outer = outer.parentElement) around.add(outer);
    }
    await mirror.#addAround(document.documentElement, 0, around, new Set(roots));
    mirror.language = roots[0]?.closest("[lang]")?.getAttribute("lang") ?? "en";
    mirror.digest = mirror.#hashes.join();
    return mirror;
  }

  /** For each selector, the indices of the nodes that match it now. */
  matches(selectors: string[]): Promise<number[][]> {
    return mapPaced(selectors, (selector) =>
      [...document.querySelectorAll(selector)].flatMap((found) => this.#indices.get(found) ?? []),
    );
  }

  elementAt(node = 0): Element | null | undefined {
    const origin = this.#origins[node];
    return origin instanceof Element ? origin : origin?.parentElement;
  }

  /** Gives a function that finds an extent in the passages, if they have it. */
  async locator(passages: Passage[]): Promise<(extent: Extent) => Place | undefined> {
    const byNode = new Map<Node | null | undefined, [Passage, Piece][]>();
    await mapPaced(passages, (passage) => {
      for (const piece of passage.pieces) {
        const wrapper = piece.kind === "formula" && piece.node.parentElement?.closest(WRAPPER);
        for (const node of wrapper ? [piece.node, wrapper] : [piece.node]) {
          if (!byNode.get(node)?.push([passage, piece])) byNode.set(node, [[passage, piece]]);
        }
      }
    });
    const find = ([index, offset]: Position, edge: "start" | "end") => {
      let node: Node | null | undefined = this.#origins[index];
      while (node && !byNode.has(node)) node = node.parentNode;
      const inside = edge === "end" ? offset - 1 : offset;
      const [passage, piece] =
        byNode.get(node)?.find(([, { to }]) => node instanceof Element || inside < to) ?? [];
      const at = piece?.kind === "prose" ? piece.start + offset - piece.from : piece?.[edge];
      return { passage, at: at ?? 0 };
    };
    return ([from, to]) => {
      const [{ passage, at: start }, end] = [find(from, "start"), find(to, "end")];
      return passage && passage === end.passage ? { passage, start, end: end.at } : undefined;
    };
  }

  async #addAround(element: Element, depth: number, around: Set<Element>, roots: Set<Element>) {
    if (roots.has(element)) return this.#add(element, depth, PLAIN, ["root"]);
    if (!around.has(element) || isHidden(element) || this.#isExcluded(element)) return;
    this.#push(element, depth, element);
    for (const child of [...element.children])
      await this.#addAround(child, depth + 1, around, roots);
  }

  async #add(node: Node, depth: number, outer: Font, roles: Role[] = []): Promise<void> {
    if (isDue()) await pause();
    if (node instanceof Text) this.#push(node, depth, undefined, [], node.data);
    if (!(node instanceof Element) || depth > DEPTH_LIMIT) return;
    if (node.matches(UNSEEN) || isHidden(node)) return;
    if (this.#isExcluded(node)) {
      this.#push(node, depth, node, [...roles, "excluded"]);
    } else if (node.matches(FORMULA)) {
      this.#addFormula(node, depth, [...roles, "formula"]);
    } else {
      const isOwnBlock = isBlock(displayOf(node)) && !node.matches("br,img,code,kbd,samp,tt");
      const font = fontOf(node, isOwnBlock ? undefined : outer.baseWeight);
      if (isOwnBlock && getComputedStyle(node).display === "block") roles.push("block");
      if (font.isItalic !== outer.isItalic) roles.push(font.isItalic ? "italic" : "upright");
      if (font.isBold !== outer.isBold) roles.push(font.isBold ? "bold" : "medium");
      this.#push(node, depth, node, roles);
      // A copy, because the page may change during a pause.
      for (const child of node.matches(OPAQUE) ? [] : [...node.childNodes]) {
        await this.#add(child, depth + 1, font);
      }
    }
  }

  #addFormula(formula: Element, depth: number, roles: Role[]): void {
    const math = copyMath(formula);
    if (math?.getAttribute("display") === "block") roles.push("display");
    this.#push(formula, depth, formula, roles, math ? undefined : plainText(formula));
    const addCopy = (copy: Node, depth: number) => {
      if (copy instanceof Element) this.#push(formula, depth, copy);
      else this.#push(formula, depth, undefined, [], copy.textContent ?? "");
      for (const child of copy.childNodes) addCopy(child, depth + 1);
    };
    for (const copy of (formula.localName === "math" ? math?.childNodes : math && [math]) ?? []) {
      addCopy(copy, depth + 1);
    }
  }

  #isExcluded(element: Element): boolean {
    return !!this.#ignore && element.matches(this.#ignore);
  }

  #push(origin: Node, depth: number, element?: Element, roles?: Role[], text?: string): void {
    // A style has had its effect, and an image's data would only take room.
    const attributes = [...(element?.attributes ?? [])]
      .filter(({ name }) => name !== "style")
      .map(({ name, value }) => [name, wellFormed(value.slice(0, 2000))]);
    const name = element?.localName;
    const line = JSON.stringify({ depth, name, attributes, roles, text: text && wellFormed(text) });
    if (element === origin) this.#indices.set(element, this.lines.length);
    this.#origins.push(origin);
    this.lines.push(line);
    this.#hashes = this.#hashes.map((hash, which) =>
      mix(hash, line, which ? 0x5bd1e995 : 0x01000193),
    );
  }
}

function fontOf(element: Element, baseWeight?: number): Font {
  const { fontStyle, fontWeight } = getComputedStyle(element);
  baseWeight ??= Number(fontWeight);
  const isBold = Number(fontWeight) >= Math.min(600, baseWeight + 200);
  return { isItalic: /^(italic|oblique)/.test(fontStyle), isBold, baseWeight };
}

/** FNV-1a with any odd factor. `crypto.subtle` is missing from pages that are served over HTTP. */
function mix(hash: number, text: string, factor: number): number {
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), factor);
  return hash;
}

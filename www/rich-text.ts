// The italics and bold of pasted text, which a text box would lose.

/** A stretch of a text in italics or bold, in UTF-16 units. */
export interface Styled {
  start: number;
  end: number;
  face: "em" | "strong";
}

const ITALIC = "i,em,dfn,cite,var";
const BOLD = "b,strong";
/** How far past the last match a short text is looked for. Lists add their bullets and numbers. */
const REACH = 20;

/** Where the emphasis of `html` lies in `text`, which is the clipboard's plain version of it. */
export function emphasisIn(text: string, html: string): Styled[] {
  // The two versions differ in their spaces, so they are compared without any.
  const offsets = Array.from(text.matchAll(/\S/g), ({ index }) => index);
  const letters = text.replace(/\s/g, "");
  const styled: Styled[] = [];
  const last: Partial<Record<Styled["face"], Styled>> = {};
  let position = 0;

  const read = (node: Node, faces: Styled["face"][]) => {
    if (node instanceof Element && !node.matches("script,style,annotation")) {
      const own = facesOf(node, faces);
      for (const child of node.childNodes) read(child, own);
    }
    const wanted = node instanceof Text ? node.data.replace(/\s/g, "") : "";
    // The longer a text is, the less likely is a match by chance, and the further it may lie.
    const at = letters.slice(position, position + REACH * wanted.length).indexOf(wanted);
    if (!wanted || at < 0) return;
    const previousEnd = (offsets[position - 1] ?? 0) + 1;
    const start = offsets[position + at] ?? 0;
    position += at + wanted.length;
    const end = (offsets[position - 1] ?? 0) + 1;
    for (const face of faces) {
      const open = last[face];
      const goesOn = at === 0 && open?.end === previousEnd;
      if (goesOn && !text.slice(previousEnd, start).includes("\n")) open.end = end;
      else styled.push((last[face] = { start, end, face }));
    }
  };
  read(new DOMParser().parseFromString(html, "text/html").body, []);
  return styled;
}

/** A style outranks a tag: Google Docs wraps all that it copies in a `<b>` of normal weight. */
function facesOf(element: Element, inherited: Styled["face"][]): Styled["face"][] {
  const { style } = document.createElement("span");
  style.cssText = element.getAttribute("style") ?? "";
  const isItalic = style.fontStyle
    ? /^(italic|oblique)/.test(style.fontStyle)
    : element.matches(ITALIC) || inherited.includes("em");
  const isBold = style.fontWeight
    ? /^(bold|[6-9]\d\d)/.test(style.fontWeight)
    : element.matches(BOLD) || inherited.includes("strong");
  return [...(isItalic ? ["em" as const] : []), ...(isBold ? ["strong" as const] : [])];
}

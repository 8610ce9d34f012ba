// Definitions come from pages, files and storage. They are shown as copies that are built from a
// list of allowed names, so nothing in them can run, load or link.

const MATHML = "http://www.w3.org/1998/Math/MathML";
const HTML_TAGS =
  /^(p|div|[uod]l|li|d[td]|blockquote|table|t[rhd]|em|strong|[bi]|dfn|code|pre|su[bp]|br)$/;
const DROPPED_TAGS = /^(annotation|script|style)/;
const ATTRIBUTES =
  /^(start|reversed|value|type|display(style)?|mathvariant|stretchy|fence|separator|accent(under)?|largeop|movablelimits|form|symmetric|[lr]space|m(in|ax)size|width|height|depth|voffset|linethickness|scriptlevel|columnalign|(col|column|row)span)$/;

type Replace = (element: Element) => Node | undefined;

/** Copies a node. Where `replace` gives something for an element, that stands in for it. */
export function inertCopy(node: Node, replace?: Replace): Node {
  if (!(node instanceof Element)) return new Text(node instanceof Text ? node.data : "");
  const replacement = replace?.(node);
  if (replacement) return replacement;

  const { localName, namespaceURI } = node;
  if (DROPPED_TAGS.test(localName)) return new Text();
  let copy: Element | DocumentFragment = new DocumentFragment();
  if (namespaceURI === MATHML || HTML_TAGS.test(localName)) {
    copy =
      namespaceURI === MATHML
        ? document.createElementNS(MATHML, localName)
        : document.createElement(localName);
    for (const { name, value } of node.attributes) {
      if (ATTRIBUTES.test(name)) copy.setAttribute(name, value);
    }
  }
  for (const child of node.childNodes) copy.append(inertCopy(child, replace));
  return copy;
}

export function parseInert(html: string, replace?: Replace): DocumentFragment {
  const template = document.createElement("template");
  template.innerHTML = html;
  const copy = new DocumentFragment();
  for (const child of template.content.childNodes) copy.append(inertCopy(child, replace));
  return copy;
}

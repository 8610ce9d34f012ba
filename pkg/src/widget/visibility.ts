// Which elements a reader can neither see nor open.

import { controlOf, PANEL } from "../cards/reveal.js";

/** How far off the screen an element must lie to count as hidden, in pixels. */
const FAR = -999;

export function isHidden(element: Element): boolean {
  // A page is hidden only while it loads.
  return !element.matches("html,body") && isInvisible(element) && !canBeOpened(element);
}

function isInvisible(element: Element): boolean {
  const style = getComputedStyle(element);
  if (style.display === "none" || style.contentVisibility === "hidden") return true;
  // What fades or slides in is hidden only at first.
  const isStill = () => style.animationName === "none" && style.transitionDuration === "0s";
  const isSpeck = (length: string) => /^[01]px$/.test(length);
  const isTransparent = style.color === "rgba(0, 0, 0, 0)" && style.backgroundClip !== "text";
  const parent = element.parentElement;
  return (
    // It is inherited, from a closed panel too.
    (style.visibility !== "visible" &&
      (!parent || getComputedStyle(parent).visibility === "visible")) ||
    ((style.fontSize === "0px" || isTransparent) && !element.firstElementChild) ||
    (style.opacity === "0" && isStill()) ||
    parseFloat(style.textIndent) <= FAR ||
    // Asking for an offset or a size lays the page out, so few elements are asked.
    (/^(absolute|fixed)$/.test(style.position) &&
      (/^rect\(([01]px,? ?){4}\)$/.test(style.getPropertyValue("clip")) ||
        /^inset\((50|100)%\)$/.test(style.clipPath) ||
        [style.left, style.top].some((offset) => parseFloat(offset) <= FAR))) ||
    (style.overflow === "hidden" && isStill() && [style.width, style.height].some(isSpeck))
  );
}

function canBeOpened(element: Element): boolean {
  return element.matches(PANEL) || !!controlOf(element);
}

/** Whether the page asks search engines to leave it out. */
export function isUnlisted(): boolean {
  const tags = document.querySelectorAll<HTMLMetaElement>(
    "meta:is([name=robots i],[name=googlebot i])",
  );
  return [...tags].some(({ content }) => /noindex|(^|,)\s*none\s*(,|$)/i.test(content));
}

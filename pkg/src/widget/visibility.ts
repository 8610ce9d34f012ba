// Which elements a reader can neither see nor open.

/** How far off the screen an element must lie to count as hidden, in pixels. */
const FAR = -999;

const PANEL =
  "[role=tabpanel],[hidden=until-found],[class*=tab-pane],[class*=tab-content],.tabcontent," +
  ".tabbed-block,.tabbed-content,.collapse,.accordion-content,.accordion-panel,.carousel-item," +
  ".toggle-content,.reveal section";
const TOGGLE =
  "[aria-expanded],[data-toggle],[data-bs-toggle],[role=tab],[onclick],.accordion,.collapsible," +
  "details[data-collapsed] > summary";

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

/** The control that names an element, or stands before it. */
function controlOf(element: Element): Element | null | undefined {
  const id = CSS.escape(element.id);
  const naming =
    `[aria-controls~="${id}"],[popovertarget="${id}"],[commandfor="${id}"],` +
    `[data-target="#${id}"],[data-bs-target="#${id}"],:is(${TOGGLE})[href="#${id}"],` +
    `[onclick*="'${id}'"],[onclick*="'#${id}'"],[onclick*='"${id}"']`;
  const before = element.previousElementSibling;
  const nearby = [before, before?.matches("h1,h2,h3,h4,h5,h6") ? before.firstElementChild : null];
  return (
    (id ? document.querySelector(naming) : null) ??
    nearby.find((other) => other?.matches(`${TOGGLE},input + label`))
  );
}

/** Opens the details, tabs and panels around an element, from the outside in. */
export function reveal(element: Element | null): void {
  if (!element) return;
  const parent = element.parentElement;
  reveal(parent);
  if (element instanceof HTMLDetailsElement) element.open = true;
  else if (parent && isInvisible(element)) {
    // Where tabs don't name their panels, both are in the same order.
    const index = [...parent.children].filter((panel) => panel.matches(PANEL)).indexOf(element);
    const tabsIn = (holder: Element | null) =>
      holder?.querySelectorAll(":scope > input,:scope > * > [role=tab]")[index];
    const control = controlOf(element) ?? tabsIn(parent) ?? tabsIn(parent.parentElement);
    if (control instanceof HTMLElement) control.click();
  }
}

/** Whether the page asks search engines to leave it out. */
export function isUnlisted(): boolean {
  const tags = document.querySelectorAll<HTMLMetaElement>(
    "meta:is([name=robots i],[name=googlebot i])",
  );
  return [...tags].some(({ content }) => /noindex|(^|,)\s*none\s*(,|$)/i.test(content));
}

// Bringing a place in a page before the reader's eyes.

export const PANEL =
  "[role=tabpanel],[hidden=until-found],[class*=tab-pane],[class*=tab-content],.tabcontent," +
  ".tabbed-block,.tabbed-content,.collapse,.accordion-content,.accordion-panel,.carousel-item," +
  ".toggle-content,.reveal section,.myst-tab-item-text>div";
const TOGGLE =
  "[aria-expanded],[data-toggle],[data-bs-toggle],[role=tab],[onclick],.accordion,.collapsible," +
  "details[data-collapsed]>summary";

/** The control that names an element, or stands before it. */
export function controlOf(element: Element): Element | null | undefined {
  const id = CSS.escape(element.id);
  const naming =
    `[aria-controls~="${id}"],[popovertarget="${id}"],[commandfor="${id}"],` +
    `[data-target="#${id}"],[data-bs-target="#${id}"],:is(${TOGGLE})[href="#${id}"],` +
    `[onclick*="'${id}'"],[onclick*="'#${id}'"],[onclick*='"${id}"']`;
  const before = element.previousElementSibling;
  const nearby = [before, before?.matches("h1,h2,h3,h4,h5,h6") ? before.firstElementChild : null];
  return (
    (id ? document.querySelector(naming) : null) ??
    nearby.find((other) => other?.matches(`${TOGGLE},input+label`))
  );
}

/** Opens what hides `holder`, and scrolls `place`, which is in it, to the middle of the screen. */
export function reveal(holder: Element, place: Range | Element = holder): void {
  open(holder);
  const centre = () => {
    holder.scrollIntoView({ block: "center", behavior: "instant" });
    // That centres the holder, which may be a paragraph that is taller than the screen.
    const { top, height } = holder.getBoundingClientRect();
    if (height < innerHeight / 2 && top > 0) return;
    for (let box: Element | null = holder; box; box = box.parentElement) {
      const frame = box.getBoundingClientRect();
      const middle = (Math.max(0, frame.top) + Math.min(innerHeight, frame.bottom)) / 2;
      const isPage = box === document.scrollingElement;
      const distance = place.getBoundingClientRect().top - (isPage ? innerHeight / 2 : middle);
      box.scrollBy({ top: distance, behavior: "instant" });
    }
  };
  centre();
  // A framework shows the tab only when it next renders.
  if (!holder.getClientRects().length) requestAnimationFrame(centre);
}

/** Opens the details, tabs and panels around an element, from the outside in. */
function open(element: Element): void {
  const parent = element.parentElement;
  if (!parent) return;
  open(parent);
  if (element instanceof HTMLDetailsElement) element.open = true;
  else if (isClosed(element)) {
    // Where tabs don't name their panels, both are in the same order.
    const index = [...parent.children].filter((panel) => panel.matches(PANEL)).indexOf(element);
    const tabsIn = (holder: Element | null) =>
      holder?.querySelectorAll(":scope>input,:scope>*>[role=tab],:scope>.myst-tab-set-row>*")[
        index
      ];
    const control =
      controlOf(element) ??
      tabsIn(parent) ??
      tabsIn(parent.closest(".myst-tab-set") ?? parent.parentElement);
    if (control instanceof HTMLElement) control.click();
  }
}

function isClosed(element: Element): boolean {
  const { display, contentVisibility, visibility, opacity, height } = getComputedStyle(element);
  return (
    display === "none" ||
    contentVisibility === "hidden" ||
    visibility !== "visible" ||
    opacity === "0" ||
    height === "0px"
  );
}

/** Whether the page was opened by Back, Forward or a reload, which restore the reader's place. */
export function isReturn(): boolean {
  const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return /back|reload/.test(visit?.type ?? "");
}

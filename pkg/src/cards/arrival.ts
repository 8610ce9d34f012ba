// A browser jumps to a definition's anchor, but leaves its tab closed, and puts it at the very top:
// under a sticky header, and without the start of its sentence.

import { isReturn, reveal } from "./reveal.js";

const DEFINITION = "dfn,.definienda-anchor,.definienda-symbol,.firstterm,[id^=term-]";

export function revealDefinitions(): void {
  const arrive = () => {
    // Not `:target`, which a theme with instant navigation leaves as it was.
    const target = document.getElementById(decodeFragment());
    if (target?.matches(DEFINITION)) reveal(target);
  };
  // After the browser's own jump. Back and Forward restore the reader's place, and are left alone.
  const arriveSoon = () => setTimeout(arrive);
  addEventListener("click", (event) => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    setTimeout(() => {
      if (link?.href === location.href) arrive();
    });
  });
  if (isReturn()) return;
  arriveSoon();
  // Until then, a theme may still choose its tabs, and images and formulas move the text.
  let hasMoved = false;
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(type, () => (hasMoved = true), { once: true, passive: true });
  }
  addEventListener("load", () => hasMoved || arriveSoon());
}

function decodeFragment(): string {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return "";
  }
}

// What is on a reader's screen.

import assert from "node:assert/strict";

/**
 * Runs in the page. Whether all of an element or range is in the visual viewport, and nothing
 * covers or clips its middle.
 */
export function isOnScreen(place) {
  const { left, right, top, bottom } = place.getBoundingClientRect();
  const { offsetLeft: x, offsetTop: y, width, height } = visualViewport;
  const holder = place.startContainer?.parentElement ?? place;
  const front = holder.getRootNode().elementFromPoint((left + right) / 2, (top + bottom) / 2);
  const fits = left >= x - 1 && right <= x + width + 1 && top >= y - 1 && bottom <= y + height + 1;
  return right > left && fits && holder.contains(front);
}

/** Waits until that holds of a locator, or of a handle to a range. */
export async function assertOnScreen(place) {
  for (let tries = 0; tries < 200; tries++) {
    if (await place.evaluate(isOnScreen)) return;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  assert.fail(`${place} is not on the screen`);
}

/** Whether an element's own background is dark. */
export function isDark(locator) {
  return locator.evaluate((element) => {
    const [red] = getComputedStyle(element).backgroundColor.match(/\d+/);
    return red < 128;
  });
}

import assert from "node:assert/strict";
import axe from "axe-core";

/**
 * Fails if axe-core finds any fault in the page as it is now, or in the part that `selector` names.
 * The script is evaluated and not added to the page, so it runs under any Content-Security-Policy.
 */
export async function assertAccessible(page, selector = "html") {
  await page.evaluate(axe.source);
  const faults = await page.evaluate(async (selector) => {
    // Preloading would fetch the page's style sheets again, which its policy may forbid.
    const { violations } = await globalThis.axe.run(selector, { preload: false });
    return violations.flatMap(({ id, nodes }) =>
      nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
    );
  }, selector);
  assert.deepEqual(faults, []);
}

// What is asked of the book in this folder, whichever generator built it: with `definienda site`,
// and with the widget.

import assert from "node:assert/strict";
import { join } from "node:path";
import { describe } from "node:test";
import { pathToFileURL } from "node:url";
import { isDark } from "../browser/support/screen.js";
import { markedCopy, policyOf, reading } from "./reading.js";

export const flat = (chapter) => `${chapter}.html`;
export const nested = (chapter) => (chapter === "index" ? "" : `${chapter}/`);

const USES = ["bipartite", "planar", "Betti posets", "bipartite", "girth"];

/** The cards on the page "Applications", which are the same however they are served. */
async function checkCards(reader, generator) {
  await reader.pointAt("planar");
  assert.match(await reader.definition(), /^A graph is called planar if .* no two edges cross\.$/);
  assert.equal(await reader.card.locator("li").count(), 2);
  assert.match(await reader.card.locator("msup").textContent(), /^ℝ2$/);

  await reader.pointAt("girth");
  assert.match(
    await reader.definition(),
    /Let .* have a cycle\. The girth .* We write .* for it\.$/,
  );

  await reader.pointAt("bipartite");
  const { height } = await reader.card.locator("math[display=block]").boundingBox();
  assert.ok(height > 10, "the display formula is not laid out");
  await reader.screenshot(generator.folder === "mdbook" && "mdbook");
  await reader.card.locator("a.source").click();
  await reader.page.waitForURL(/graphs.*#term-bipartite$/);
}

function describeMarked(generator) {
  const { folder, address, formula, name } = generator;
  const options = { site: () => markedCopy(folder), policy: policyOf(name) };

  reading("uses on a later page have cards and lead back", options, async (reader) => {
    await reader.open(address("applications"), formula);
    assert.deepEqual(await reader.page.locator("a.definienda-use").allTextContents(), USES);
    await checkCards(reader, generator);
    assert.equal(await reader.page.locator("dfn:target").textContent(), "bipartite");
    await reader.assertFormulas(formula, 9);
    assert.deepEqual(reader.requested(/wasm|safetensors/), []);
  });

  reading("the glossary has every term once, with its formulas", options, async (reader) => {
    const { page, server } = reader;
    server.headers["content-security-policy"] =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'";
    await reader.open("definienda/glossary.html");
    const terms = await page.locator("dt").allTextContents();
    for (const term of ["Betti poset", "bipartite", "Eulerian", "girth", "planar"]) {
      assert.equal(terms.filter((found) => found === term).length, 1, `${term} in ${terms}`);
    }
    assert.equal(await page.locator("#term-planar + dd math").count(), 1);
    await reader.screenshot(folder === "mdbook" && "glossary");
    server.headers["content-security-policy"] = options.policy;
    await page.locator("#term-girth + dd a").click();
    assert.equal(await page.locator("dfn:target").textContent(), "girth");
  });

  const scriptless = { ...options, context: { javaScriptEnabled: false } };
  reading("links work without scripts", scriptless, async (reader) => {
    await reader.open(address("applications"));
    await reader.page.locator("a.definienda-use", { hasText: "planar" }).click();
    assert.equal(await reader.page.locator("dfn:target").textContent(), "planar");
  });

  if (generator.needsHost) return;
  reading("links and cards work from file://", options, async (reader) => {
    const file = join(options.site(), address("applications").replace(/\/$/, "/index.html"));
    reader.excuse(...(generator.fileErrors ?? []));
    await reader.page.goto(pathToFileURL(file).href);
    await reader.pointAt("Betti posets");
    assert.match(await reader.definition(), /^The Betti poset of a poset/);
    await reader.page.locator("a.definienda-use", { hasText: "Betti posets" }).click();
    assert.equal(await reader.page.locator("dfn:target").textContent(), "Betti poset");
  });
}

function describeHydrating(generator) {
  const { folder, address, formula, name, next, flags = [] } = generator;
  const options = { site: () => markedCopy(folder, ...flags), policy: policyOf(name) };

  reading("terms.json gives the same cards, across routes", options, async (reader) => {
    await reader.open(address("cycles"), formula);
    await reader.assertHighlighted("term", ["girth", "Eulerian"]);
    await reader.page.locator(next).click();
    await reader.assertHighlighted("use", USES);
    await checkCards(reader, generator);
    await reader.assertHighlighted("term", ["bipartite", "planar", "Betti poset"]);
    assert.deepEqual(reader.requested(/wasm|safetensors/), []);
  });

  reading("Back returns from a definition on the same page", options, async (reader) => {
    const { page } = reader;
    await reader.open(address("graphs"), "definienda-ui .launcher");
    await page.evaluate(() => scrollTo({ top: 150, behavior: "instant" }));
    await page.locator("definienda-ui .launcher").click();
    await page.locator("definienda-ui .glossary a[href$='#term-betti-poset']").click();
    await page.waitForFunction(() => scrollY > 150);
    await page.goBack();
    // The router may fetch the page's script before it scrolls.
    await page.waitForTimeout(1000);
    assert.equal(await page.evaluate(() => scrollY), 150);
  });
}

function describeNavigation({ folder, address, name, hydrates, darken, flags = [] }) {
  const site = () => markedCopy(folder, ...flags);
  const context = { viewport: { width: 1400, height: 800 } };
  const options = { site, policy: policyOf(name), context };

  reading(
    "the site's own navigation leads to the glossary, in its theme",
    options,
    async (reader) => {
      const { page } = reader;
      await reader.open(address("cycles"), hydrates ? "definienda-ui .launcher" : "body");
      await darken?.(page);
      await page.getByRole("link", { name: "Glossary", exact: true }).first().click();
      await page.waitForURL(/\/any\/path\/definienda\/glossary\.html(#top)?$/);
      await page.locator("dt").first().waitFor();
      assert.equal(await isDark(page.locator("body")), !!darken);
    },
  );
}

function describeWidget({ folder, address, formula, name }) {
  const policy = policyOf(name).replace("script-src 'self'", "$& 'wasm-unsafe-eval'");
  reading("the widget finds the terms by itself", { site: folder, policy }, async (reader) => {
    // The tests' browser has no GPU.
    reader.excuse(/^No available adapters/);
    await reader.open(address("graphs"), formula);
    await reader.assertHighlighted("term", ["bipartite", "planar", "Betti poset"]);
    await reader.assertFormulas(formula, 9);
    await reader.page.locator("definienda-ui .launcher").click();
    await reader.page.locator("definienda-ui .glossary .definition").first().waitFor();

    await reader.open(address("cycles"), formula);
    await reader.assertHighlighted("term", ["girth", "Eulerian"]);
  });
}

export function describeRecipe(generator) {
  describe(generator.name, () => {
    (generator.hydrates ? describeHydrating : describeMarked)(generator);
    describeNavigation(generator);
    describeWidget(generator);
  });
}

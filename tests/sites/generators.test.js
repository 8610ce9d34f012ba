// The book in this folder, as each generator builds it, with `definienda site` and with the widget.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe } from "node:test";
import { pathToFileURL } from "node:url";
import { isDark } from "../browser/support/screen.js";
import { markedCopy, policyOf, reading } from "./reading.js";

const flat = (chapter) => `${chapter}.html`;
const nested = (chapter) => (chapter === "index" ? "" : `${chapter}/`);

async function chooseNavy(page) {
  await page.getByRole("button", { name: "Change theme" }).click();
  await page.getByRole("menuitem", { name: "Navy" }).click();
}

async function switchToDark(page) {
  await page.getByRole("button", { name: "Switch between dark and light" }).click();
  await page.locator("html[data-theme=dark]").waitFor();
}

const GENERATORS = [
  { name: "mdBook", folder: "mdbook", address: flat, formula: ".katex", darken: chooseNavy },
  { name: "MkDocs Material", folder: "mkdocs", address: nested, formula: "mjx-container" },
  { name: "Sphinx", folder: "sphinx", address: flat, formula: "mjx-container" },
  {
    name: "Docusaurus",
    folder: "docusaurus",
    address: nested,
    formula: ".katex",
    hydrates: true,
    darken: switchToDark,
  },
];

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
  await reader.screenshot(generator.folder);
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

  reading("links and cards work from file://", options, async (reader) => {
    const file = join(options.site(), address("applications").replace(/\/$/, "/index.html"));
    // Its own search fetches an index, which no page on file:// may.
    if (folder === "mkdocs") reader.excuse(/search_index\.js/, /ERR_FILE_NOT_FOUND/);
    await reader.page.goto(pathToFileURL(file).href);
    await reader.pointAt("Betti posets");
    assert.match(await reader.definition(), /^The Betti poset of a poset/);
    await reader.page.locator("a.definienda-use", { hasText: "Betti posets" }).click();
    assert.equal(await reader.page.locator("dfn:target").textContent(), "Betti poset");
  });

  const scriptless = { ...options, context: { javaScriptEnabled: false } };
  reading("links work without scripts", scriptless, async (reader) => {
    await reader.open(address("applications"));
    await reader.page.locator("a.definienda-use", { hasText: "planar" }).click();
    assert.equal(await reader.page.locator("dfn:target").textContent(), "planar");
  });
}

function describeHydrating(generator) {
  const { folder, address, formula, name } = generator;
  const options = { site: () => markedCopy(folder, "--terms-only"), policy: policyOf(name) };

  reading("terms.json gives the same cards, across routes", options, async (reader) => {
    await reader.open(address("cycles"), formula);
    await reader.assertHighlighted("term", ["girth", "Eulerian"]);
    await reader.page.locator(".pagination-nav__link--next").click();
    await reader.assertHighlighted("use", USES);
    await checkCards(reader, generator);
    await reader.assertHighlighted("term", ["bipartite", "planar", "Betti poset"]);
    assert.deepEqual(reader.requested(/wasm|safetensors/), []);
  });
}

function describeNavigation({ folder, address, name, hydrates, darken }) {
  const site = () => markedCopy(folder, ...(hydrates ? ["--terms-only"] : []));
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
      await page.waitForURL(/\/any\/path\/definienda\/glossary\.html$/);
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

for (const generator of GENERATORS) {
  describe(generator.name, () => {
    (generator.hydrates ? describeHydrating : describeMarked)(generator);
    describeNavigation(generator);
    describeWidget(generator);
  });
}

const sphinx = { site: () => markedCopy("sphinx"), policy: policyOf("Sphinx") };
reading("a Sphinx glossary is honoured, and :term: gets no second link", sphinx, async (reader) => {
  await reader.open("cycles.html", "mjx-container");
  const uses = reader.page.locator("a.definienda-use", { hasText: "clique" });
  assert.equal(await uses.getAttribute("href"), "glossary.html#term-clique");
  assert.equal(await reader.page.locator("#stars a.definienda-use").textContent(), "cliques");
  await uses.hover();
  assert.match(await reader.definition(), /^Vertices .* of which any two are adjacent\.$/);
  assert.doesNotMatch(readFileSync(join(sphinx.site(), "glossary.html"), "utf8"), /<dfn/);
});

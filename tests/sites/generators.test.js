// The recipes that `make test` covers.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { markedCopy, policyOf, reading } from "./reading.js";
import { describeRecipe, flat, nested } from "./recipe.js";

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
  {
    name: "MkDocs Material",
    folder: "mkdocs",
    address: nested,
    formula: "mjx-container",
    // Its own search fetches an index, which no page on file:// may.
    fileErrors: [/search_index\.js/, /ERR_FILE_NOT_FOUND/],
  },
  { name: "Sphinx", folder: "sphinx", address: flat, formula: "mjx-container" },
  {
    name: "Docusaurus",
    folder: "docusaurus",
    address: nested,
    formula: ".katex",
    hydrates: true,
    flags: ["--terms-only"],
    next: ".pagination-nav__link--next",
    darken: switchToDark,
  },
];

GENERATORS.forEach(describeRecipe);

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

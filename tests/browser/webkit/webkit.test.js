// The engine of Safari, as WebKitGTK has it. With SCREENSHOTS=FOLDER, the stories leave pictures.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { testBasics } from "../support/basics.js";
import { inProject, TINY_MODEL } from "../support/project.js";
import { BOOK, DEFAULT_MODEL, html, publish, widgetTag } from "../support/reader.js";
import { SITE, story } from "../support/story.js";

const PAPER = inProject("tests/fixtures/paper.pdf");
const CARD = "definienda-ui >>> .card";
const USES = `<main><h1>Uses</h1><p>Take a <span id="use">sheaf</span> of groups.</p></main>`;

const definienda = (...words) =>
  execFileSync(inProject("target/release/definienda"), [...words, "--device", "cpu"]);

publish("site/uses.html", html(USES, "", "Uses"));
const NOTIONS = `<main><h1>Notions</h1><p>A <dfn>sheaf</dfn> glues its sections.</p>
  <p>A <dfn>stalk</dfn> is a limit.</p></main>`;
const site = dirname(publish("site/index.html", html(NOTIONS, "", "Notions")));
definienda("site", site, "--model", TINY_MODEL, "--min-score", "1", "--cache", `${site}-cache`);
publish("site/widget.html", html(USES, widgetTag({ terms: "definienda/terms.json" })));

const WEBKIT = { browser: "WebKit", model: DEFAULT_MODEL, mounts: { [BOOK]: site } };

async function photograph(page, name) {
  const folder = process.env.SCREENSHOTS;
  if (folder) writeFileSync(join(folder, `${name}.png`), await page.screenshot());
}

const textOf = async (page, selector) =>
  (await page.waitForSelector(selector)).evaluate((element) => element.textContent.trim());

/** Points at a use, and gives the text of its card, which must be beside it and wholly in view. */
async function cardAt(page, selector) {
  await page.hover(selector);
  const boxOf = async (selector) =>
    (await page.waitForSelector(selector)).evaluate((own) => own.getBoundingClientRect().toJSON());
  const [card, use] = [await boxOf(CARD), await boxOf(selector)];
  const [width, height] = await page.evaluate(() => [innerWidth, innerHeight]);
  const gap = Math.max(card.top - use.bottom, use.top - card.bottom);
  const isInView = card.left >= 0 && card.top >= 0 && card.right <= width && card.bottom <= height;
  assert.ok(isInView && gap >= 0 && gap < 30, JSON.stringify({ card, use }));
  return textOf(page, CARD);
}

async function openInReader({ page, server }, file) {
  await page.goto(server.url(`${SITE}reader.html`));
  await page.evaluate(() => {
    for (const name of ["done", "error"]) {
      document.addEventListener(`definienda:${name}`, ({ detail }) => (globalThis.seen = detail));
    }
  });
  await page.type("#file", file);
  const { terms, message } = await page.waitForFunction(() => globalThis.seen);
  assert.ok(terms, message);
  return terms;
}

testBasics("WebKit", /Version\/.* Safari/);

story("WebKit shows a marked site's links, cards and glossary", WEBKIT, async (visit) => {
  const { page, server } = visit;
  await page.goto(server.url(`${BOOK}uses.html`));
  const use = await page.waitForSelector("a.definienda-use");
  assert.equal(await use.evaluate((link) => getComputedStyle(link).textDecorationStyle), "dotted");
  assert.match(await cardAt(page, "a.definienda-use"), /A sheaf glues its sections/);
  await photograph(page, "site");

  await page.click(`${CARD} a[href*="glossary"]`);
  assert.equal(await textOf(page, "dt:target"), "sheaf");
  await page.type("input[type=search]", "sta");
  await page.waitForFunction(() => !document.querySelector("dt:target").checkVisibility());
  assert.equal(await textOf(page, "#term-stalk"), "stalk");
  await photograph(page, "glossary");
});

story("WebKit runs the widget on a site's terms", WEBKIT, async ({ page, server }) => {
  await page.goto(server.url(`${BOOK}widget.html`));
  await page.waitForFunction(() => CSS.highlights.get("definienda-use")?.size === 1);
  assert.match(await cardAt(page, "#use"), /A sheaf glues its sections/);
  await photograph(page, "widget");
});

story("WebKit reads a PDF as the command does, and crops a definition", WEBKIT, async (visit) => {
  const { page } = visit;
  const terms = await openInReader(visit, PAPER);
  const { glossary } = JSON.parse(definienda("glossary", PAPER, "--format", "jsonl"));
  assert.deepEqual(
    terms.map(({ text, page }) => [text, page]),
    glossary.filter(({ kind }) => kind !== "symbol").map(({ term, page }) => [term, page]),
  );
  await page.waitForSelector(".textLayer span");
  await cardAt(page, '.marks > a[aria-label="bipartite"]');
  const crop = await page.waitForSelector(`${CARD} canvas[data-painted]`);
  const inked = await crop.evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((value) => value < 100).length / data.length;
  });
  assert.ok(inked > 0.02 && inked < 0.3, `${inked} of the crop is ink`);
  await photograph(page, "pdf");

  await page.type("#search", "cage");
  assert.match(await textOf(page, ".textLayer .highlight.selected"), /cage/i);
});

story("WebKit reads Markdown, with formulas in its cards", WEBKIT, async (visit) => {
  const text =
    "The *girth* of a graph $G^2$ is the length of its shortest cycle.\n\nA girth is odd.";
  await openInReader(visit, publish("notes.md", text));
  assert.match(await cardAt(visit.page, "article a.definienda-use"), /its shortest cycle/);
  await visit.page.waitForSelector(`${CARD} math msup`);
  await photograph(visit.page, "markdown");
});

// Getting about a page with the widget: jumps, a phone's screen, and the glossary's panel.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible } from "./support/axe.js";
import { readText } from "./support/project.js";
import { BOOK, html, PHONE, publish, readerStory, widgetTag } from "./support/reader.js";
import { assertOnScreen } from "./support/screen.js";

const DEFINITIONS = {
  vertex: "A vertex is a point of a graph.",
  arc: "An arc has a direction.",
  "Kähler form": "A Kähler form is closed.",
};
const terms = Object.entries(DEFINITIONS).map(([term, text], index) => ({
  term,
  id: `term-${index}`,
  definitions: [{ text, url: `chapter.html#term-${index}` }],
}));
publish("definienda/terms.json", JSON.stringify({ version: 1, pages: ["chapter.html"], terms }));
publish(
  "layout.css",
  `.box { height: 90vh; overflow: auto } .wide { width: 1200px; height: 10px } .long { width: 300px }`,
);

const HEAD = `<link rel="stylesheet" href="layout.css">${widgetTag({ terms: `${BOOK}definienda/terms.json` })}`;
const FILLER = "<p>Nothing is defined here.</p>".repeat(60);
const TEXT = `<p class="long">${DEFINITIONS.vertex} ${"So it goes on. ".repeat(400)}</p>${FILLER}
  <p>${DEFINITIONS.arc} It ends at a <i id="near">vertex</i>.</p>${FILLER}
  <p>${DEFINITIONS["Kähler form"]}</p><p id="use">Take an arc.</p>${FILLER}`;

const definitionOf = ({ page }, term) =>
  page.evaluateHandle(
    (term) => [...CSS.highlights.get("definienda-term")].find((range) => String(range) === term),
    term,
  );

for (const [scroller, body] of [
  ["the page", `<main>${TEXT}</main>`],
  ["a box", `<main class="box">${TEXT}</main>`],
]) {
  readerStory(`Back returns from each jump, where ${scroller} scrolls`, {}, async (reader) => {
    const { page } = reader;
    await reader.read(html(body, HEAD));
    // As a router does.
    await page.evaluate(() => {
      history.scrollRestoration = "manual";
      history.replaceState({ key: "route" }, "");
    });
    for (const [selector, term] of [
      ["#use", "arc"],
      ["#near", "vertex"],
    ]) {
      await reader.pointAt(selector, term);
      await reader.card.locator(".source").click();
      await assertOnScreen(await definitionOf(reader, term));
    }
    assert.equal(await page.evaluate(() => history.state.key), "route");
    for (const use of ["#near", "#use"]) {
      await page.goBack();
      await assertOnScreen(page.locator(use));
    }
    assert.match(page.url(), /chapter\.html$/);
    await page.goForward();
    await assertOnScreen(await definitionOf(reader, "arc"));
  });
}

readerStory("all fits a phone on a page that is wider", { context: PHONE }, async (reader) => {
  const body = `<main><div class="wide"></div><p>${DEFINITIONS.arc}</p>
    <p id="use">Far over on the right there is one more arc.</p>${FILLER}</main>`;
  await reader.read(html(body, HEAD));
  await assertOnScreen(reader.launcher);
  const { height } = await reader.launcher.boundingBox();
  assert.ok(height * (await reader.page.evaluate(() => visualViewport.scale)) > 39);

  await reader.zoomTo(1);
  await assertOnScreen(reader.launcher);
  await reader.tap("#use", "arc");
  await assertOnScreen(reader.card);
  await reader.launcher.press("Enter");
  await assertOnScreen(reader.glossary);
});

readerStory(
  "a shortcut opens the glossary, which has two orders and a filter",
  {},
  async (reader) => {
    const { page, glossary } = reader;
    const listed = () => glossary.getByRole("term").allInnerTexts();
    await reader.read(html(`<main><h1>A</h1><a href="#">Here</a>${TEXT}</main>`, HEAD));
    await page.evaluate(() => {
      addEventListener("keydown", ({ key }) => key === "h" && console.log("the site took a key"));
    });
    await page.keyboard.press("Tab");
    await page.keyboard.press("Alt+g");
    await glossary.getByText("closed").waitFor();
    assert.deepEqual(await listed(), ["vertex", "arc", "Kähler form"]);
    await assertAccessible(page);

    await page.keyboard.type("kahl");
    await glossary.getByText("direction").waitFor({ state: "detached" });
    assert.deepEqual(await listed(), ["Kähler form"]);
    await glossary.getByRole("searchbox").fill("nothing of the kind");
    await glossary.getByText("No term matches").waitFor();
    await glossary.getByRole("searchbox").fill("");
    await glossary.getByLabel("Order").selectOption("A to Z");
    await glossary.getByText("a point").waitFor();
    assert.deepEqual(await listed(), ["arc", "Kähler form", "vertex"]);

    await page.keyboard.press("Escape");
    assert.equal(await glossary.isVisible(), false);
    assert.equal(await page.locator(":focus").innerText(), "Here");
  },
);

readerStory("a card from terms.json links to the glossary beside it", {}, async (reader) => {
  await reader.read(html(TEXT, HEAD));
  await reader.pointAt("#use", "arc");
  assert.equal(
    await reader.card.getByRole("link", { name: "Glossary" }).getAttribute("href"),
    reader.server.url(`${BOOK}definienda/glossary.html#term-1`),
  );
});

test("no underline uses the shorthand that Safari before 26.2 drops", () => {
  for (const path of ["dist/definienda/widget.js", "assets/cards.js"]) {
    assert.match(readText(path), /text-decoration-style: ?dotted/);
    assert.doesNotMatch(readText(path), /text-decoration: ?[^;}\s]+ [^;}]/);
  }
});

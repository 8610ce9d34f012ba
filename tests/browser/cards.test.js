// Reading a site that `definienda site` has marked: its cards, their links and the glossary page.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { assertAccessible } from "./support/axe.js";
import { inProject, TINY_MODEL } from "./support/project.js";
import { html, PHONE, publish, readerStory } from "./support/reader.js";
import { assertOnScreen, isDark } from "./support/screen.js";

const FILLER = "<p>Nothing is said here.</p>".repeat(50);
const STEPS = Array.from({ length: 60 }, (_, step) => `<li>it passes test ${step + 1}</li>`);
const CELLS = Array.from({ length: 30 }, (_, cell) => `<td>column${cell + 1}</td>`);
const NAMES = [..."bcdfghjklmnpqrstvwxz"].map((letter) => `${letter}oid`);

const page = (title, body, head = "") =>
  html(
    `<header>A book</header><main><h1>${title}</h1>${body}</main>`,
    `<link rel="stylesheet" href="theme.css"><script defer src="theme.js"></script>${head}`,
    title,
  );

publish(
  "site/theme.css",
  `body { margin: 0; background: white; color: #222 } .night body { background: #123; color: #ddd }
  header { position: sticky; top: 0; height: 60px; background: inherit }
  body main p a:hover { color: #00b0e4 !important } .wide { width: 1200px; height: 10px }
  .tabbed-block { display: none }
  #one:checked ~ div > :first-child, #two:checked ~ div > :last-child { display: block }`,
);
publish(
  "site/theme.js",
  `addEventListener("keydown", ({ key }) => key === "ArrowRight" && location.assign("#turned"));`,
);
publish(
  "site/index.html",
  page(
    "Notions",
    `${FILLER}<p>A <dfn>sheaf</dfn> glues its sections.</p>
    <div class="definition"><p>A map is <dfn>thorough</dfn> if:</p><ol>${STEPS.join("")}</ol></div>
    <div class="definition"><p>A <dfn>ledger</dfn> has this row.</p><table><tr>${CELLS.join("")}</table></div>
    <p>An <dfn>étale space</dfn> lies flat.</p>
    ${NAMES.map((name) => `<p>A <dfn>${name}</dfn> is a kind of thing.</p>`).join("")}
    <div><input type="radio" name="tab" id="one" checked><input type="radio" name="tab" id="two">
    <div><p class="tabbed-block">Nothing.</p><p class="tabbed-block">A <dfn>stalk</dfn> is a limit.</p></div></div>
    ${FILLER}<h2>Later</h2><p id="again">Take a stalk.</p>`,
    `<link rel="next" href="uses.html">`,
  ),
);
const USES = `<p id="first">Take a sheaf.</p><p id="tall">It is thorough.</p><p id="wide">See the ledger.</p>
  ${FILLER}<p id="far">Take a stalk.</p>${FILLER}`;
publish("site/overflowing.html", page("Wide", `<div class="wide"></div>${USES}`));
const site = dirname(publish("site/uses.html", page("Uses", USES)));
const settings = ["--model", TINY_MODEL, "--min-score", "1", "--device", "cpu"];
execFileSync(inProject("target/release/definienda"), [
  "site",
  site,
  ...settings,
  "--cache",
  `${site}-cache`,
]);

function open(reader, name) {
  // The glossary names no icon, and this host has no favicon.ico.
  reader.visit.excuse(/status of 404/);
  return reader.open(undefined, { path: `site/${name}` });
}

const useIn = ({ page }, selector) => page.locator(`${selector} a.definienda-use`);
const termOf = ({ page }, name) => page.locator("dfn", { hasText: name });
/** Longer than a card lingers. */
const linger = ({ page }) => page.waitForTimeout(500);

readerStory("a card leads to its entry in the glossary, by keyboard too", {}, async (reader) => {
  const { page, card } = reader;
  await open(reader, "uses.html");
  await page.keyboard.press("Tab");
  await card.waitFor();
  await assertAccessible(page, "definienda-ui");
  for (const key of ["Tab", "Tab", "Tab"]) await page.keyboard.press(key);
  await card.getByText("test 1", { exact: false }).first().waitFor();
  for (const key of ["Tab", "Escape"]) await page.keyboard.press(key);
  assert.equal(await page.locator(":focus").innerText(), "thorough");
  assert.equal(await card.isVisible(), false);

  await page.keyboard.press("Shift+Tab");
  await card.getByText("glues").waitFor();
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.waitForURL(/glossary\.html#term-sheaf$/);
  await assertOnScreen(page.locator("dt:target"));
});

readerStory("a card opened by Tab stays while the mouse rests or strays", {}, async (reader) => {
  const { page, card } = reader;
  await open(reader, "uses.html");
  await useIn(reader, "#wide").focus();
  await card.hover();
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  await linger(reader);
  assert.equal(await reader.definition(), "A stalk is a limit.");
  await card.hover();
  await page.mouse.move(900, 100);
  await linger(reader);
  assert.equal(await card.isVisible(), true);
});

readerStory("keys scroll a tall or wide card, and its links stay in view", {}, async (reader) => {
  const { page, card } = reader;
  await open(reader, "uses.html");
  await useIn(reader, "#tall").focus();
  await assertOnScreen(card.locator(".source"));
  await assertAccessible(page, "definienda-ui");
  await page.keyboard.press("End");
  await assertOnScreen(card.getByText("test 60"));

  await reader.pointAt("#wide", "ledger");
  for (let presses = 0; presses < 60; presses++) await page.keyboard.press("ArrowRight");
  await assertOnScreen(card.getByText("column30"));
  await assertOnScreen(card.locator(".source"));
  assert.deepEqual(await page.evaluate(() => [scrollY, location.hash]), [0, ""]);
});

readerStory("a card has the page's theme, whatever colour its link takes", {}, async (reader) => {
  await open(reader, "uses.html");
  await reader.pointAt("#first", "sheaf");
  assert.equal(await isDark(reader.card), false);
  await reader.page.evaluate(() => document.documentElement.classList.add("night"));
  await reader.pointAt("#first", "sheaf");
  assert.equal(await isDark(reader.card), true);
  await assertAccessible(reader.page, "definienda-ui");
});

readerStory(
  "a jump opens the term's tab and clears the header; Back returns",
  {},
  async (reader) => {
    const { page } = reader;
    for (const [name, use] of [
      ["uses.html", "#far"],
      ["index.html", "#again"],
    ]) {
      await open(reader, name);
      await useIn(reader, use).click();
      await assertOnScreen(termOf(reader, "stalk"));
      await page.goBack();
      await assertOnScreen(useIn(reader, use));
    }
    await open(reader, "uses.html");
    await useIn(reader, "#first").click();
    await assertOnScreen(termOf(reader, "sheaf"));
  },
);

readerStory("a tap follows its link while terms.js hangs", { context: PHONE }, async (reader) => {
  reader.server.intercept(/terms\.js$/, () => undefined);
  await open(reader, "uses.html");
  await useIn(reader, "#first").tap();
  await reader.page.waitForURL(/index\.html#term-sheaf$/);
});

readerStory("a card fits a phone on a page that is wider", { context: PHONE }, async (reader) => {
  await open(reader, "overflowing.html");
  await reader.zoomTo(1);
  for (const use of ["#tall", "#wide"]) {
    await reader.page.keyboard.press("Escape");
    await useIn(reader, use).tap();
    await assertOnScreen(reader.card);
  }
});

const shownTerms = ({ page }) => page.locator("section > dl > dt:visible").allInnerTexts();

readerStory("the glossary is searched by name, and then by definition", {}, async (reader) => {
  const { page } = reader;
  await open(reader, "definienda/glossary.html");
  await page.keyboard.press("/");
  await page.keyboard.type("ETALE");
  assert.deepEqual(await shownTerms(reader), ["étale space"]);
  assert.deepEqual(await page.locator("nav a:visible").count(), 1);
  assert.equal(await page.getByRole("status").innerText(), "1 of 25 terms");
  await page.getByRole("searchbox").fill("glues");
  assert.deepEqual(await shownTerms(reader), ["sheaf"]);

  await page.locator("dd:visible a").click();
  await page.waitForURL(/index\.html/);
  await page.goBack();
  await page.getByRole("searchbox").fill("");
  assert.equal((await shownTerms(reader)).length, 25);
});

readerStory(
  "the glossary's letters stay, and cover nothing",
  { context: PHONE },
  async (reader) => {
    const { page } = reader;
    await open(reader, "definienda/glossary.html");
    for (const letter of ["S", "B"]) {
      await page.getByRole("link", { name: letter, exact: true }).tap();
      await assertOnScreen(page.getByRole("heading", { name: letter, exact: true }));
      await assertOnScreen(page.getByRole("navigation"));
    }
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
    await assertAccessible(page);
  },
);

readerStory("the glossary follows the site's dark switch, not the system's", {}, async (reader) => {
  const { page } = reader;
  for (const [colorScheme, night] of [
    ["light", true],
    ["dark", false],
    ["dark", true],
  ]) {
    await page.emulateMedia({ colorScheme });
    await open(reader, "uses.html");
    await page.evaluate((on) => document.documentElement.classList.toggle("night", on), night);
    await open(reader, "definienda/glossary.html");
    assert.equal(await isDark(page.locator("body")), night);
  }
  await assertAccessible(page);
});

const SCRIPTLESS = { context: { javaScriptEnabled: false } };

readerStory(
  "without scripts the glossary is whole, and has no search",
  SCRIPTLESS,
  async (reader) => {
    await open(reader, "definienda/glossary.html");
    assert.equal((await shownTerms(reader)).length, 25);
    assert.equal(await reader.page.getByRole("searchbox").count(), 0);
  },
);

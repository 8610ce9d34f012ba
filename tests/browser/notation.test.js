// Abbreviations and symbols, by the shipped light model: on a marked site, with `data-terms`, with
// the widget's own model, and in the demo.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import katex from "katex";
import { assertAccessible } from "./support/axe.js";
import { inProject } from "./support/project.js";
import { BOOK, html, PHONE, publish, readerStory, widgetTag } from "./support/reader.js";
import { assertOnScreen } from "./support/screen.js";
import { SITE } from "./support/story.js";

const LIGHT = { model: inProject("models/light") };
const KEYS = "<msub><mi>d</mi><mi>k</mi></msub>";
const FORMULAS = {
  group: ["G", "<mi>G</mi>"],
  keys: ["d_k", KEYS],
  rate: [String.raw`\eta`, "<mi>η</mi>"],
  inline: [String.raw`\eta / d_k`, `<mi>η</mi><mo>/</mo>${KEYS}`],
  display: [
    String.raw`G = \frac{1}{d_k}`,
    `<mi>G</mi><mo>=</mo><mfrac><mn>1</mn>${KEYS}</mfrac>`,
    true,
  ],
  other: ["d_v", "<msub><mi>d</mi><mi>v</mi></msub>"],
};

const WORDS = `
  <p>We sample by Markov chain Monte Carlo (MCMC) on a <abbr title="graphics processing unit">GPU</abbr>.</p>
  <p>The <dfn>probability mass function</dfn> (PMF) gives the chance of each value.</p>
  <h2>Uses</h2><p id="uses">We run MCMC on the GPU until the PMF settles.</p>`;

const asTex = (tex, _, isDisplay) => (isDisplay ? `\\[${tex}\\]` : `\\(${tex}\\)`);
const KATEX_STYLES = '<link rel="stylesheet" href="/lib/katex/dist/katex.min.css">';
/** `render` runs after the widget or the cards have started, and all else before. */
const KINDS = {
  // TeX until then.
  "katex-late": {
    write: asTex,
    head: `${KATEX_STYLES}<script src="/lib/katex/dist/katex.min.js"></script>
      <script src="/lib/katex/dist/contrib/auto-render.min.js"></script>`,
    render: () => globalThis.renderMathInElement(document.body),
  },
  katex: {
    write: (tex, _, displayMode = false) => katex.renderToString(tex, { displayMode }),
    head: KATEX_STYLES,
  },
  mathml: {
    write: (_, tags, isDisplay) => `<math${isDisplay ? ' display="block"' : ""}>${tags}</math>`,
  },
  // In the elements that MkDocs and Sphinx put around formulas.
  mathjax: {
    write: (...formula) =>
      formula[2]
        ? `<div class="math">${asTex(...formula)}</div>`
        : `<span class="arithmatex">${asTex(...formula)}</span>`,
    head: '<script src="/lib/mathjax/es5/tex-chtml.js"></script>',
    more: WORDS,
  },
};

function chapter({ write, more = "" }) {
  const set = (name) => write(...FORMULAS[name]);
  return `<main><h1>Sampling</h1>
    <p id="given">Let ${set("group")} be a finite group, and let ${set("keys")} denote the dimension of the keys.</p>
    <p>We take a step, where ${set("rate")} is the learning rate.</p>
    <p>${"<br>".repeat(50)}</p><h2>Later</h2>
    <p id="inline">${set("inline")}</p><div id="display">${set("display")}</div><p id="other">${set("other")}</p>
    ${more}</main>`;
}

const WAYS = {
  marked: { tag: "", options: [] },
  built: {
    tag: widgetTag({ terms: `${BOOK}built/definienda/terms.json` }),
    options: ["--terms-only"],
  },
  live: { tag: widgetTag({ device: "cpu" }) },
  plain: { tag: "" },
};
for (const [way, { tag, options }] of Object.entries(WAYS)) {
  for (const [name, kind] of Object.entries(KINDS)) {
    publish(`${way}/${name}.html`, html(chapter(kind), (kind.head ?? "") + tag, name));
  }
  const next = `<main><p id="inline">${asTex(...FORMULAS.inline)}</p><p id="uses">We run MCMC.</p></main>`;
  const folder = dirname(publish(`${way}/next.html`, html(next, tag)));
  const settings = [
    "--model",
    LIGHT.model,
    "--device",
    "cpu",
    "--cache",
    `${dirname(folder)}/cache`,
  ];
  if (options) {
    execFileSync(
      inProject("target/release/definienda"),
      ["site", folder, ...settings, ...options],
      { stdio: "pipe" },
    );
  }
}

/** Opens a page, and waits until its formulas are set and the widget has read them. */
async function open(reader, way, name) {
  await reader.open(undefined, { path: `${way}/${name}.html` });
  await reader.page.evaluate(() => globalThis.MathJax?.startup.promise);
  if (WAYS[way].tag) await reader.terms();
}

/** The middle of the first thing that is drawn in an element, once that is on the screen. */
function middleOf({ page }, selector) {
  return page.locator(selector).evaluate((holder) => {
    holder.scrollIntoView({ block: "center" });
    const range = new Range();
    range.selectNodeContents(holder);
    const drawn =
      holder.querySelector(".katex-html .mathnormal, mjx-mi") ?? holder.querySelector("mi");
    const { x, y, width, height } = (drawn ?? range).getBoundingClientRect();
    return [x + Math.min(width / 2, 10), y + height / 2];
  });
}

/** The lines of a formula's card. It is pointed at until the widget has seen its last change. */
async function symbolsAt(reader, selector) {
  const { page, card } = reader;
  await page.keyboard.press("Escape");
  do {
    await page.mouse.move(0, 0);
    await page.mouse.move(...(await middleOf(reader, selector)));
    await card.waitFor({ timeout: 1000 }).catch(() => undefined);
  } while (!(await card.isVisible()));
  const cells = await card.locator("dt, dd").allTextContents();
  return cells
    .join("|")
    .normalize("NFKC")
    .replace(String.raw`\eta`, "η")
    .replace("d_k", "dk");
}

async function assertNoCard(reader, point) {
  await reader.page.keyboard.press("Escape");
  await reader.page.mouse.move(...point);
  await reader.page.waitForTimeout(300);
  assert.equal(await reader.card.isVisible(), false);
}

/** Where each line of text and each formula lies. */
function layoutOf({ page }) {
  return page.evaluate(async () => {
    document.body.getBoundingClientRect();
    await document.fonts.ready;
    scrollTo(0, 0);
    return [...document.querySelectorAll("main > *, mi, .katex, mjx-math")].map((part) => {
      const { x, y, width, height } = part.getBoundingClientRect();
      return [x, y, width, height].map(Math.round).join();
    });
  });
}

const INLINE = "η|the learning rate|dk|the dimension of the keys";
const DISPLAY = "G|a finite group|dk|the dimension of the keys";
const layouts = new Map();

for (const way of ["marked", "built", "live"]) {
  readerStory(
    `${way}: formulas of every kind and abbreviations have cards`,
    LIGHT,
    async (reader) => {
      const { page, card } = reader;
      reader.allowInlineStyles();
      for (const [name, { render = () => undefined }] of Object.entries(KINDS)) {
        if (!layouts.has(name)) {
          await open(reader, "plain", name);
          await page.evaluate(render);
          layouts.set(name, await layoutOf(reader));
        }
        await open(reader, way, name);
        if (KINDS[name].render) assert.equal(await symbolsAt(reader, "#inline"), INLINE, "TeX");
        await page.evaluate(render);
        assert.deepEqual(await layoutOf(reader), layouts.get(name), name);
        assert.equal(await symbolsAt(reader, "#inline"), INLINE, name);
        assert.equal(await symbolsAt(reader, "#display"), DISPLAY, name);
        assert.equal(await card.locator("dt math msub").count(), 1, name);
      }
      assert.deepEqual(reader.requested(/terms\.js$/), []);
      if (way !== "built") await assertAccessible(page, "definienda-ui");
      await card.getByRole("link", { name: "a finite group" }).click();
      await assertOnScreen(page.locator("#given"));
      await page.goBack();
      await assertOnScreen(page.locator("#display"));
      await assertNoCard(reader, [20, (await middleOf(reader, "#display"))[1]]);
      await assertNoCard(reader, await middleOf(reader, "#other"));

      const cards = [];
      for (const word of ["MCMC", "GPU", "PMF"]) {
        await reader.pointAt("#uses", word);
        cards.push(`${await card.locator(".name").innerText()}: ${await reader.definition()}`);
      }
      assert.deepEqual(cards, [
        "MCMC: Markov chain Monte Carlo",
        "GPU: graphics processing unit",
        "probability mass function (PMF): The probability mass function (PMF) gives the chance of each value.",
      ]);

      if (WAYS[way].tag) {
        assert.deepEqual(await reader.highlighted(), ["MCMC", "GPU", "probability mass function"]);
        await reader.launcher.click();
        await reader.glossary.getByText("the learning rate").waitFor();
        const lines = await reader.glossary.locator("h2, dt").allTextContents();
        assert.equal(
          lines.join("|").normalize("NFKC"),
          "Defined on this page|MCMC|GPU|probability mass function (PMF)|Symbols|G|dk|η",
        );
      }

      if (way === "live") {
        await open(reader, way, "mathml");
        assert.equal(await symbolsAt(reader, "#inline"), INLINE, "as stored");
        assert.deepEqual(await reader.passagesRead(), []);
      }

      // An abbreviation reaches another page, and a symbol does not.
      reader.server.requests.length = 0;
      await open(reader, way, "next");
      await reader.pointAt("#uses", "MCMC");
      await assertNoCard(reader, await middleOf(reader, "#inline"));
      assert.deepEqual(reader.requested(/symbols\.js$/), []);
    },
  );
}

readerStory("a formula is not guessed at on a page that has changed", LIGHT, async (reader) => {
  const body = `<main><p id="added">${asTex(...FORMULAS.inline)}</p>`;
  reader.server.intercept(/late\.html$/, (response, file) =>
    response.end(String(file).replace("<main>", body)),
  );
  reader.allowInlineStyles();
  await open(reader, "built", "katex-late");
  assert.equal(await symbolsAt(reader, "#display"), DISPLAY);
  for (const selector of ["#added", "#inline"])
    await assertNoCard(reader, await middleOf(reader, selector));
});

readerStory(
  "a section's formulas are one Tab stop, and a tap opens them",
  { context: PHONE },
  async (reader) => {
    const { page, card } = reader;
    await open(reader, "marked", "mathml");
    await page.keyboard.press("Tab");
    await card.getByText("the learning rate").waitFor();
    await page.keyboard.press("ArrowRight");
    await card.getByText("a finite group").waitFor();
    assert.equal(await page.locator("main [tabindex='0']").count(), 1);
    for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
    await assertOnScreen(page.locator("#given"));

    await page.touchscreen.tap(...(await middleOf(reader, "#inline")));
    await assertOnScreen(card.getByText("the learning rate"));
  },
);

readerStory("the glossary page finds a symbol by its meaning", {}, async (reader) => {
  const { page } = reader;
  // The glossary names no icon, and this host has no favicon.ico.
  reader.visit.excuse(/status of 404/);
  await open(reader, "marked", "definienda/glossary");
  await page.getByRole("searchbox").fill("learning");
  assert.deepEqual(
    await page.locator("dd:visible").allInnerTexts(),
    Array(4).fill("the learning rate"),
  );
  assert.equal(await page.getByRole("status").innerText(), "0 of 3 terms, 4 symbols");
  await assertAccessible(page);
  await page.getByRole("searchbox").fill("");
  assert.equal(await page.locator("details:not([open]):visible").count(), 4);
});

readerStory(
  "the demo shows all three kinds, and saves what the command writes",
  LIGHT,
  async (reader) => {
    const { page } = reader;
    await page.goto(reader.server.url(`${SITE}?device=cpu`));
    await page.getByRole("button", { name: "Notation" }).click();
    await page.getByText("1 defined term, 1 abbreviation, 2 symbols").waitFor();
    assert.deepEqual(await page.locator("#findings .term").allTextContents(), [
      "epoch",
      "SGD",
      "$L$",
      String.raw`$\eta$`,
    ]);
    await page.locator("#result [data-definienda-symbols]").first().hover();
    await reader.card.getByRole("link", { name: "the learning rate" }).waitFor();
    await assertAccessible(page);

    const text = `😀 ${await page.inputValue("textarea")}`;
    await page.fill("textarea", text);
    await page.locator('#result[aria-busy="false"]', { hasText: "😀" }).waitFor();
    const withoutScores = (file) =>
      JSON.parse(file, (name, value) => (name === "score" ? undefined : value));
    for (const format of ["markdown", "html", "csv", "latex", "text", "jsonl"]) {
      await page.getByRole("combobox", { name: "File type" }).selectOption(format);
      const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
      const written = execFileSync(
        inProject("target/release/definienda"),
        ["glossary", "--model", LIGHT.model, "--device", "cpu", "--format", format, "--text", text],
        { encoding: "utf8", stdio: "pipe" },
      );
      const parse = format === "jsonl" ? withoutScores : String;
      assert.deepEqual(parse(readFileSync(await download.path(), "utf8")), parse(written));
    }
  },
);

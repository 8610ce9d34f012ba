// Cards and the glossary from a built terms.json: through the widget, and through cards.js.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { readText } from "./support/project.js";
import { BOOK, html, PHONE, publish, readerStory, widgetTag } from "./support/reader.js";
import { PACKAGE } from "./support/story.js";

const ATTACK = "<img src=x onerror=console.log(1)>";
const SIGMA = "<math><mi>σ</mi></math>";

const defined = (page, text, more) => ({ text, url: `${page}#term-it`, title: page, ...more });
const TERMS = {
  version: 1,
  pages: ["graphs/index.html", "rings.html", "later.html", "last.html"],
  terms: [
    {
      term: "vertex",
      aliases: ["node"],
      definitions: [{ text: "A vertex is a point of a graph.", url: "graphs/#term-vertex" }],
    },
    {
      term: "vertex cover",
      definitions: [defined("graphs/index.html", "A vertex cover meets every edge.")],
    },
    {
      term: "regular",
      definitions: [
        defined("graphs/index.html", "A graph is regular if all degrees agree."),
        defined("rings.html", "A ring is regular if it is so locally."),
        defined("last.html", "A space is regular if it separates points from closed sets."),
      ],
    },
    { term: "sheaf", definitions: [defined("last.html", "A sheaf glues.")] },
    { term: "set", everyday: true, definitions: [defined("rings.html", "A set has members.")] },
    { term: "PID", definitions: [defined("rings.html", "A PID has principal ideals.")] },
    {
      term: "$\\sigma$-algebra",
      html: `${SIGMA}-algebra`,
      definitions: [
        defined("rings.html", "A $\\sigma$-algebra has unions.", {
          html: `<p>A ${SIGMA}-algebra has</p><math display="block"><mfrac><mi>a</mi><mi>b</mi></mfrac></math>`,
        }),
      ],
    },
    { term: "plain", definitions: [defined("rings.html", ATTACK, { title: ATTACK })] },
    {
      term: "marked",
      definitions: [
        {
          text: "",
          url: "javascript:console.log(1)",
          html: `<p onclick="console.log(1)">Safe${ATTACK}<script>console.log(1)</script></p><math href="x"></math>`,
        },
      ],
    },
  ],
};
publish("definienda/terms.json", JSON.stringify(TERMS));
publish("definienda/terms.js", `self.definiendaTerms=${JSON.stringify(TERMS)};`);
publish("definienda/cards.js", readText("assets/cards.js"));

const TAG = widgetTag({ terms: `${BOOK}definienda/terms.json` });
const FILLER = "<p>Nothing is defined here.</p>".repeat(60);
const GRAPHS = html(
  `<main><p id="early">Each vertex will be drawn as a dot.</p>${FILLER}
  <details><p id="definition">A vertex is a point of a graph.</p></details>${FILLER}
  <p id="use">Take a vertex.</p></main>`,
  TAG,
);
publish("graphs/index.html", GRAPHS);
const later = (reader, body) => reader.read(html(body, TAG), { path: "later.html" });

readerStory("data-terms gives cards across pages, and loads no model", {}, async (reader) => {
  await later(reader, `<p id="use">Count the vertices.</p>`);
  await reader.pointAt("#use", "vertices");
  assert.equal(await reader.definition(), "A vertex is a point of a graph.");

  await reader.card.getByRole("link").click();
  await reader.page.waitForURL(/graphs\/#term-vertex$/);
  assert.deepEqual(await reader.terms(), ["vertex"]);
  const landed = await reader.page.evaluate(() => {
    const [range] = CSS.highlights.get("definienda-term");
    const { top } = range.getBoundingClientRect();
    return [range.startContainer.parentElement.id, top > 0 && top < innerHeight];
  });
  assert.deepEqual(landed, ["definition", true]);
  assert.equal(await reader.hasCardAt("#early", "vertex"), false);
  assert.equal(await reader.hasCardAt("#use", "vertex"), true);
  assert.deepEqual(reader.requested(/index\.js|live\.js|model|wasm|worker/), []);
});

readerStory("the terms.json of format version 1 gives cards", {}, async (reader) => {
  publish(
    "first/definienda/terms.json",
    readText("tests/fixtures/version-1/site/definienda/terms.json"),
  );
  const tag = widgetTag({ terms: `${BOOK}first/definienda/terms.json` });
  await reader.read(html(`<p id="use">Every tree is bipartite.</p>`, tag), {
    path: "first/trees.html",
  });
  await reader.pointAt("#use", "bipartite");
  assert.match(await reader.definition(), /^A graph is called bipartite if .* sets\.$/);
});

readerStory("uses are whole words in any form, outside links and code", {}, async (reader) => {
  await later(
    reader,
    `<h2>A vertex</h2><p>Two <em>Vertex</em> covers, a subvertex, a pid.</p>
    <h2>Next</h2><p><a href="#">vertex</a> <code>vertex</code> \\(vertex\\) <abbr>vertex</abbr></p>
    <h2>Next</h2><p id="twice">Nodes, and again a vertex. PIDs, a set and a sheaf.</p>
    <h2>Next</h2><p>A ${SIGMA}-algebra and a <math><mi>τ</mi></math>-algebra.</p>
    <h2>Next</h2><p>A \\(\\sigma\\)-algebra.</p><table><tr><td>ver</td><td>tex</td></table>`,
  );
  assert.deepEqual(await reader.highlighted("use"), [
    "Vertex covers",
    "Nodes",
    "PIDs",
    "σ-algebra",
    "\\(\\sigma\\)-algebra",
  ]);
  assert.equal(await reader.hasCardAt("#twice", "vertex"), true);
});

readerStory("a term with several meanings gets the nearest earlier one", {}, async (reader) => {
  await later(reader, `<p id="use">It is regular.</p>`);
  await reader.pointAt("#use", "regular");
  assert.match(await reader.definition(), /^A ring is/);
  assert.equal(await reader.card.getByRole("link").innerText(), "Defined in rings.html");
});

readerStory("formulas render on a page that loads no renderer", {}, async (reader) => {
  await later(reader, `<p id="use">A ${SIGMA}-algebra.</p>`);
  await reader.pointAt("#use", "algebra");
  await reader.launcher.press("Enter");
  for (const place of [reader.card, reader.glossary]) {
    const [above, below] = await place.locator("mfrac > mi").all();
    assert.ok((await above.boundingBox()).y < (await below.boundingBox()).y);
  }
});

readerStory("text stays text, and markup can't run or load", {}, async (reader) => {
  // The widget must not lean on a policy.
  reader.server.headers = {};
  await later(reader, `<p id="use">Both plain and marked.</p>`);
  await reader.pointAt("#use", "plain");
  assert.equal(await reader.definition(), ATTACK);
  await reader.pointAt("#use", "marked");
  assert.equal(await reader.card.locator(".definition").innerHTML(), "<p>Safe</p><math></math>");
  assert.match(await reader.card.getByRole("link").getAttribute("href"), /^http:/);
  await reader.launcher.click();
  await reader.glossary.getByText(ATTACK).nth(1).waitFor();
  assert.equal(await reader.page.locator("img").count(), 0);
});

readerStory("the keyboard reaches every definition", {}, async (reader) => {
  const { page } = reader;
  await reader.read(GRAPHS.replaceAll("details", "div"), { path: "graphs/index.html" });
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.equal(await page.getByRole("button", { name: "Glossary 1", expanded: true }).count(), 1);
  assert.equal(await reader.glossary.getByRole("term").innerText(), "vertex (node)");
  assert.match(await reader.glossary.getByRole("definition").innerText(), /a point of a graph/);

  await page.keyboard.press("Tab");
  await page.keyboard.press("Escape");
  assert.equal(await reader.glossary.isVisible(), false);
  await page.keyboard.press("Enter");
  await reader.glossary.getByRole("link").waitFor();
  for (const key of ["Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  assert.equal(await page.evaluate(() => getSelection().anchorNode.parentElement.id), "definition");
  const { y } = await page.locator("#definition").boundingBox();
  assert.ok(y > 0 && y < page.viewportSize().height);
});

readerStory("on a phone a tap opens a card that fits", { context: PHONE }, async (reader) => {
  await later(reader, `<p id="use">Right at the very edge of it is a vertex cover.</p>${FILLER}`);
  await reader.tap("#use", "cover");
  const { x, width } = await reader.card.boundingBox();
  assert.ok(x >= 0 && x + width <= PHONE.viewport.width);
  await reader.tap("#use", "Right");
  await reader.card.waitFor({ state: "hidden" });

  await reader.tap("#use", "cover");
  await reader.launcher.tap();
  await reader.glossary.waitFor();
  assert.equal(await reader.card.isVisible(), false);
});

readerStory("styles cross in neither direction, except for the colours", {}, async (reader) => {
  const stylesOf = (locator) =>
    locator.evaluate((element) => {
      const { color, backgroundColor, fontSize, letterSpacing, position } =
        getComputedStyle(element);
      return { color, backgroundColor, fontSize, letterSpacing, position };
    });
  const body = `<p id="use" class="card">A vertex.</p>`;
  await reader.open(html(body, ""));
  const untouched = await stylesOf(reader.page.locator("#use"));
  await later(reader, body);
  await reader.pointAt("#use", "vertex");
  assert.deepEqual(await stylesOf(reader.page.locator("#use")), untouched);
  const plain = await stylesOf(reader.card);

  publish(
    "loud.css",
    `* { color: red !important; font-size: 40px !important; letter-spacing: 5px !important }
    aside { display: none } :root { --definienda-surface: rgb(1, 2, 3) }`,
  );
  await later(reader, `<link rel="stylesheet" href="loud.css">${body}`);
  await reader.pointAt("#use", "vertex");
  assert.deepEqual(await stylesOf(reader.card), { ...plain, backgroundColor: "rgb(1, 2, 3)" });

  await later(reader, body);
  await reader.page.evaluate(() => void (document.body.style.color = "oklch(0.9 0 0)"));
  await reader.pointAt("#use", "vertex");
  assert.equal((await stylesOf(reader.card)).color, "rgb(238, 233, 221)");
});

readerStory(
  "embed.js takes options in its query, with addresses from itself",
  {},
  async (reader) => {
    const tag = `<script src="${PACKAGE}embed.js?selector=%23text&terms=../book/definienda/terms.json"></script>`;
    const body = `<p>A PID.</p><p id="text">A vertex.</p>`;
    await reader.read(html(body, tag), { path: "deep/down/page.html" });
    assert.deepEqual(await reader.highlighted("use"), ["vertex"]);
  },
);

readerStory("a terms.json that is missing or wrong is named", {}, async (reader) => {
  publish("cut.json", '{"version": 1, "terms": [');
  publish("new.json", '{"version": 2, "terms": []}');
  for (const [file, code, cause] of [
    ["none.json", "download", /none\.json: .*404/],
    ["cut.json", "input", /cut\.json: not a terms\.json/],
    ["new.json", "input", /new\.json: .*version is 2/],
  ]) {
    await reader.open(html("<p>A vertex.</p>", widgetTag({ terms: file })));
    const failure = await reader.failure();
    assert.equal(failure.code, code);
    assert.match(failure.message, cause);
  }
});

const MARKED = html(
  `<p id="use">Two <a class="definienda-use" href="../graphs/index.html#term-vertex">vertices</a>.</p>`,
  `<script defer src="../definienda/cards.js"></script>`,
);

readerStory("cards.js answers the mouse and the keyboard, from file:// too", {}, async (reader) => {
  const file = publish(
    "marked/page.html",
    MARKED.replace(/<link.*?>/, '<link rel="icon" href="data:,">'),
  );
  publish("marked/served.html", MARKED);
  for (const url of [reader.server.url(`${BOOK}marked/served.html`), pathToFileURL(file).href]) {
    await reader.page.goto(url);
    await reader.page.keyboard.press("Tab");
    assert.equal(await reader.definition(), "A vertex is a point of a graph.");
    await reader.page.keyboard.press("Escape");
    assert.equal(await reader.card.isVisible(), false);

    await reader.pointAt("#use", "vertices");
    const link = await reader.card.getByRole("link").getAttribute("href");
    assert.equal(link, new URL("../graphs/#term-vertex", url).href);
    await reader.page.mouse.move(600, 400);
    await reader.card.waitFor({ state: "hidden" });
  }
});

readerStory(
  "with cards.js a tap opens the card and not the link",
  { context: PHONE },
  async (reader) => {
    await reader.open(MARKED, { path: "marked/served.html" });
    await reader.tap("#use", "vertices");
    await reader.card.getByRole("link").tap();
    await reader.page.waitForURL(/graphs\/#term-vertex$/);
  },
);

// `site`, the widget with its model, and the widget with `data-terms` give one answer.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { inProject, readText } from "./support/project.js";
import { BOOK, DEFAULT_MODEL, html, publish, readerStory, widgetTag } from "./support/reader.js";
import { SITE } from "./support/story.js";

const CHAPTERS = {
  "one.html": String.raw`<h1>Trees</h1>
    <p>We begin. A graph is called bipartite if its vertices split into two independent sets, cf. Fig. 2.
    Every tree is bipartite.</p>
    <p>After J. H. Conway, a <dfn>leaf</dfn> (a.k.a. Endpoint) has one neighbour. It is small.</p>
    <p>One <dfn>mPa</dfn>. One <dfn>MPa</dfn>. We write <dfn>F#</dfn> here.</p>
    <p>A <dfn>λ-term</dfn> is one of the following.</p><ul><li>a variable</li><li>a pair of λ-terms</li></ul>
    <div class="definition"><p>Fix a family.</p><p>It meets <dfn>Hall's condition</dfn> if it is wide.</p>
    <p>So Hall's condition is about width.</p></div>
    <dl class="glossary"><dt>snark</dt><dd>We cannot colour it. See the figure.</dd></dl>
    <h2>Uses</h2><p>We count the leaves of non-bipartite snarks, and then of Bipartite ones.</p>`,
  "two.html": String.raw`<h1>More</h1>
    <p>We now load \(\lambda\)-terms in F# with 3 MPa, and check Hall’s condition.</p>
    <p>We saw <a href="one.html">a leaf</a>, a second leaf, and snark.py.</p>
    <h2>Last</h2><p>We end with 5 mPa on the leaves.</p>`,
  "three.html": String.raw`<h1>Guesses and code</h1>
    <p>A tree is called a snark if it has no vertex of degree two.</p>
    <p>A <dfn>shim</dfn> is written as follows:</p><pre>shim(a &amp;&amp; b);</pre>
    <p>We now show that both shims and snarks are rare.</p>
    <h2>Later</h2><p>We can rewrite a list in place. This is called <dfn>splicing</dfn>.</p>
    <table><tr><td><dfn>wedge</dfn></td><td>We drive it between two shims.</td></tr></table>
    <p>We now compare the wedges and the splicing above.</p>`,
};
const EXPECTED = {
  "one.html": {
    terms: ["bipartite", "leaf", "mPa", "MPa", "F#", "λ-term", "Hall's condition", "snark"],
    uses: ["leaves", "snarks", "Bipartite"],
  },
  "two.html": {
    terms: [],
    uses: [String.raw`\(\lambda\)-terms`, "F#", "MPa", "Hall’s condition", "mPa", "leaves"],
  },
  "three.html": {
    terms: ["snark", "shim", "splicing", "wedge"],
    uses: ["shims", "snarks", "shims", "wedges", "splicing"],
  },
};

/** Writes pages, each with a link to the next, and gives their folder. */
function write(folder, pages, tag) {
  const names = Object.keys(pages);
  const paths = names.map((name, index) => {
    const next = index + 1 < names.length ? `<link rel="next" href="${names[index + 1]}">` : "";
    return publish(`${folder}/${name}`, html(`<main>${pages[name]}</main>`, next + tag));
  });
  return dirname(paths[0]);
}

/** Runs `site`, and gives its terms.json. */
function mark(folder, ...options) {
  const settings = ["--device", "cpu", "--cache", `${folder}-cache`];
  execFileSync(inProject("target/release/definienda"), ["site", folder, ...settings, ...options]);
  return JSON.parse(readFileSync(join(folder, "definienda/terms.json"), "utf8"));
}

/** What each use's card says, without its spaces. `point` opens the card. */
async function cardsOf(reader, uses, point) {
  const cards = [];
  for (const index of uses.keys()) {
    await reader.page.keyboard.press("Escape");
    await point(index);
    cards.push((await reader.definition()).replaceAll(" ", ""));
  }
  return cards;
}

async function readMarked(reader, name, catalog) {
  await reader.open(undefined, { path: `marked/${name}` });
  const ids = catalog.terms.flatMap(({ definitions }) => definitions.map(({ url }) => url));
  const terms = await reader.page.evaluate(
    (ids) =>
      [...document.querySelectorAll("[id]")]
        .filter(({ id }) =>
          ids.includes(`${location.pathname.split("/").at(-1)}#${encodeURIComponent(id)}`),
        )
        .map((mark) => mark.textContent || mark.parentElement.textContent),
    ids,
  );
  const links = reader.page.locator("a.definienda-use");
  const uses = await links.allTextContents();
  return { terms, uses, cards: await cardsOf(reader, uses, (index) => links.nth(index).focus()) };
}

async function readWithWidget(reader, path) {
  const terms = await reader.read(undefined, { path });
  const uses = await reader.highlighted("use");
  const cards = await cardsOf(reader, uses, async (index) => {
    const point = await reader.page.evaluate((index) => {
      const range = [...CSS.highlights.get("definienda-use")][index];
      range.startContainer.parentElement.scrollIntoView({ block: "center" });
      const { right, y, height } = [...range.getClientRects()].at(-1);
      return [right - 3, y + height / 2];
    }, index);
    await reader.page.mouse.click(...point);
  });
  return { terms, uses, cards };
}

readerStory(
  "all three give the same terms, uses and excerpts",
  { model: DEFAULT_MODEL },
  async (reader) => {
    const catalog = mark(write("marked", CHAPTERS, ""));
    write("live", CHAPTERS, widgetTag({ device: "cpu" }));
    mark(
      write("built", CHAPTERS, widgetTag({ terms: `${BOOK}built/definienda/terms.json` })),
      "--terms-only",
    );
    for (const [name, expected] of Object.entries(EXPECTED)) {
      const marked = await readMarked(reader, name, catalog);
      assert.deepEqual({ terms: marked.terms, uses: marked.uses }, expected);
      assert.deepEqual(await readWithWidget(reader, `live/${name}`), marked);
      assert.deepEqual(await readWithWidget(reader, `built/${name}`), marked);
    }
  },
);

readerStory(
  "the widget finds the uses in Rust's table, with or without its forms",
  {},
  async (reader) => {
    const rows = readText("prose/tests/uses.tsv")
      .trim()
      .split(/\r?\n/)
      .map((row) => row.split("\t"));
    const terms = rows.flatMap(([terms]) => terms.split(", "));
    const defining = terms.map((term) => `<p>Here is <dfn>${term}</dfn>.</p>`).join("");
    const folder = write("table", { "terms.html": defining }, "");
    const catalog = mark(folder, "--terms-only", "--min-score", "1");
    for (const isReleased of [false, true]) {
      const listed = catalog.terms.map((term) => ({
        ...term,
        everyday: false,
        forms: isReleased ? undefined : term.forms,
      }));
      publish("table/definienda/terms.json", JSON.stringify({ ...catalog, terms: listed }));
      for (const [, marked] of rows) {
        // A section for each use, since only the first of a term's is underlined.
        const body = `<p>${marked.replaceAll("[", "</p><h2>Next</h2><p>").replaceAll("]", "")}</p>`;
        await reader.read(html(body, widgetTag({ terms: "definienda/terms.json" })), {
          path: "table/uses.html",
        });
        assert.deepEqual(await reader.highlighted("use"), marked.match(/(?<=\[).*?(?=\])/g));
      }
    }
  },
);

readerStory(
  "another page's term has its best meaning, in any order of browsing",
  {},
  async (reader) => {
    const pages = {
      "a.html": "<p>We call a quiet pause a <dfn>lull</dfn>.</p>",
      "b.html": '<div class="exercise"><p>We guess that a <dfn>lull</dfn> is loud.</p></div>',
      "c.html": "<p>We also call a calm sea a <dfn>lull</dfn>.</p>",
    };
    const page = (body) => html(`<main>${body}</main>`, widgetTag({ device: "cpu" }));
    for (const order of [
      ["a.html", "b.html", "c.html"],
      ["c.html", "a.html", "b.html"],
    ]) {
      for (const path of order) await reader.read(page(pages[path]), { path });
      await reader.read(page('<p id="use">We wait for the lulls.</p>'), { path: "d.html" });
      await reader.pointAt("#use", "lulls");
      assert.equal(await reader.definition(), "We call a quiet pause a lull.");
    }
  },
);

/** What MyST's router and its tabs do. */
function actAsMyst() {
  addEventListener("popstate", () => (document.body.textContent = "Application Error"));
  const panels = [...document.querySelector(".myst-tab-item-text").children];
  document.querySelectorAll(".myst-tab-set-row > *").forEach((tab, index) => {
    tab.onclick = () => panels.forEach((own, at) => own.classList.toggle("hidden", at !== index));
  });
}

readerStory("both widgets read a page of MyST alike", { model: DEFAULT_MODEL }, async (reader) => {
  const withTag = (options) =>
    readText("tests/browser/pages/myst.html").replace(
      "</head>",
      `<link rel="icon" href="${SITE}icon.svg">${widgetTag(options)}</head>`,
    );
  publish("myst-live/graphs.html", withTag({ device: "cpu" }));
  const terms = `${BOOK}myst-built/definienda/terms.json`;
  mark(dirname(publish("myst-built/graphs.html", withTag({ terms }))));
  reader.allowInlineStyles();
  for (const folder of ["myst-live", "myst-built"]) {
    const found = await reader.read(undefined, { path: `${folder}/graphs.html` });
    assert.deepEqual(found, ["graph Laplacian", "tournament", "Euler trail", "snark"]);
    await reader.page.evaluate(actAsMyst);
    assert.equal(await reader.page.locator("body > definienda-ui").count(), 1);
    await reader.pointAt("#use", "Laplacian");
    assert.match(await reader.definition(), /where the first has the degrees\.$/);

    const steps = await reader.page.evaluate(() => history.length);
    await reader.pointAt("#use", "tournament");
    await reader.card.getByRole("link").first().click();
    await reader.page.locator("#tab").waitFor();
    assert.equal(await reader.page.evaluate(() => history.length), steps);

    await reader.page.evaluate(() => document.documentElement.classList.add("dark"));
    await reader.page.locator("definienda-ui .launcher.dark").waitFor();
  }
});

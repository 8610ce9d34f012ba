// The widget and the default model on pages as sites really make them.

import assert from "node:assert/strict";
import { buildSync } from "esbuild";
import { inProject } from "./support/project.js";
import { DEFAULT_MODEL, html, publish, readerStory, widgetTag } from "./support/reader.js";

const BIPARTITE = "A graph is called bipartite if its vertices split into two independent sets.";
const BETTI = "The Betti poset of a poset P is the set of its homologically contributing elements.";
const ABELIAN = "A group is called abelian if any two of its elements commute.";
const COMPACT = "A space is called compact if every open cover has a finite subcover.";
const REMARK = "The proof is left to the reader.";

const pageStory = (title, tell) => readerStory(title, { model: DEFAULT_MODEL }, tell);

pageStory("one tag highlights a page's terms, and changes nothing in it", async (reader) => {
  const body = `<nav>${COMPACT}</nav><h1>Posets</h1>
    <p id="early">We will soon meet Betti posets.</p>
    <p>${BETTI.replace("Betti", "<span>Betti</span>\n")}</p>
    <details><summary>More</summary><p>${BIPARTITE}</p></details>
    <div hidden="" role="tabpanel">${ABELIAN}</div>
    <pre>${COMPACT}</pre><p><code>${COMPACT}</code></p><script type="text/x">${COMPACT}</script>
    <p class="aside">${COMPACT}</p>
    <ul><li>left</li><li>right</li></ul>
    <p id="use">We now show that both Betti posets agree.</p>`;
  const page = html(body, widgetTag({ ignore: ".aside" }));
  assert.deepEqual(await reader.read(page), ["Betti poset", "bipartite", "abelian"]);
  assert.deepEqual(await reader.highlighted(), ["Betti\n poset", "bipartite", "abelian"]);
  const passages = await reader.passagesRead();
  assert.ok(passages.includes("left") && passages.includes("right"));

  assert.equal(await reader.hasCardAt("#early", "Betti"), false);
  await reader.pointAt("#use", "posets");
  assert.equal(await reader.definition(), BETTI);
  await reader.card.getByRole("link").click();
  await reader.page.waitForFunction(() => CSS.highlights.has("definienda-target"));
  assert.equal(await reader.page.locator("body").innerHTML(), body);
});

pageStory("main is read, or what data-selector names, down to data-min-score", async (reader) => {
  const body = `<article>${ABELIAN}</article><main>${BIPARTITE}</main><div id="x">${COMPACT}</div>`;
  assert.deepEqual(await reader.read(html(body)), ["bipartite"]);
  const mostlyArticle = `<article>${ABELIAN} ${REMARK}</article><div>${BIPARTITE}</div>`;
  assert.deepEqual(await reader.read(html(mostlyArticle)), ["abelian"]);
  assert.equal((await reader.read(html(body.replaceAll("main", "div")))).length, 3);

  await reader.open(html(body, widgetTag({ selector: "article, #x" })));
  const [low, high] = (await reader.scoredTerms()).sort((a, b) => a.score - b.score);
  assert.deepEqual([low.text, high.text].sort(), ["abelian", "compact"]);
  const options = { selector: "article, #x", "min-score": (low.score + high.score) / 2 };
  assert.deepEqual(await reader.read(html(body, widgetTag(options))), [high.text]);
});

pageStory("a definition is its box, or its sentence with what completes it", async (reader) => {
  await reader.read(
    html(`<p>${REMARK} ${BIPARTITE.replace("if its", "if &lt;img src=x&gt; and its")} ${REMARK}</p>
    <ul><li>This list is about something else.</li></ul>
    <div class="admonition"><p>Definition 2</p><p>Fix a group.</p><p>${ABELIAN}</p></div>
    <p>${REMARK} A space is called compact if:</p>
    <ol><li>it is closed, and</li><li>it is bounded.</li></ol><p>${REMARK}</p>
    <p>The girth of a graph is defined as</p><div><math display="block"><mi>g</mi></math></div>
    <p>where the minimum is over all cycles. ${REMARK}</p>
    <p id="use">We now compare the girth in the bipartite, abelian and compact cases.</p>`),
  );
  for (const [term, definition] of Object.entries({
    bipartite: BIPARTITE.replace("if its", "if <img src=x> and its"),
    abelian: `Definition 2 Fix a group. ${ABELIAN}`,
    compact: "A space is called compact if: it is closed, and it is bounded.",
    girth: "The girth of a graph is defined as g where the minimum is over all cycles.",
  })) {
    await reader.pointAt("#use", term);
    assert.equal((await reader.definition()).normalize("NFKC"), definition);
  }
});

pageStory(
  "what a reader can neither see nor open is not read until it is shown",
  async (reader) => {
    reader.allowInlineStyles();
    const styles = `<style>.staff { display: none } .far { position: absolute; left: -9999px }</style>`;
    const hidden = ["hidden", `class="staff"`, `class="far"`, `style="visibility: hidden"`]
      .map((attribute) => `<span ${attribute}> Marks: 5.</span>`)
      .join("");
    const body = `<div class="definition"><p>${BIPARTITE}${hidden}</p><p class="aside">Ask me.</p></div>
    <button aria-controls="more">More</button><p>${REMARK}</p><p id="more" hidden>${ABELIAN}</p>
    <p id="later" class="staff">${COMPACT}</p><p id="last" style="visibility: hidden">${BETTI}</p>
    <p id="use">We now show that it is bipartite.</p>`;
    const page = html(body, styles + widgetTag({ ignore: ".aside" }));
    assert.deepEqual(await reader.read(page), ["bipartite", "abelian"]);
    assert.doesNotMatch(String(await reader.passagesRead()), /Marks/);
    await reader.pointAt("#use", "bipartite");
    assert.equal(await reader.definition(), BIPARTITE);

    await reader.page.locator("#later").evaluate((element) => element.classList.remove("staff"));
    assert.deepEqual(await reader.terms(), ["bipartite", "abelian", "compact"]);
    await reader.page.getByRole("button", { name: "More" }).evaluate((button) => {
      button.onclick = () => (document.querySelector("#last").style.visibility = "");
      button.click();
    });
    assert.equal((await reader.terms()).at(-1), "Betti poset");
  },
);

pageStory("going to a definition opens its tab", async (reader) => {
  reader.allowInlineStyles();
  const styles = `<style>.tabbed-block { display: none }
    #one:checked ~ div > :first-child, #two:checked ~ div > :last-child { display: block }</style>`;
  const body = `<div><input type="radio" name="tab" id="one" checked>
    <input type="radio" name="tab" id="two">
    <div><p class="tabbed-block">${REMARK}</p><p class="tabbed-block" id="definition">${BIPARTITE}</p></div>
    </div><p id="use">We now show that it is bipartite.</p>`;
  assert.deepEqual(await reader.read(html(body, styles + widgetTag())), ["bipartite"]);
  await reader.pointAt("#use", "bipartite");
  await reader.card.getByRole("link").click();
  await reader.page.locator("#definition").waitFor();
});

pageStory("diagrams and addresses are not prose", async (reader) => {
  const sections = [
    `<div class="mermaid">graph LR\n bipartite --- planar</div>`,
    `<div class="my-chart">{ "label": "bipartite" }</div>`,
    `<p>Mail bipartite@example.org, or see https://example.org/bipartite and bipartite.py.</p>`,
    `<p>We now show that it is Bipartite.</p>`,
  ];
  await reader.read(html(`<p>${BIPARTITE}</p><h2>Next</h2>${sections.join("<h2>Next</h2>")}`));
  assert.deepEqual(await reader.highlighted("use"), ["Bipartite"]);
  assert.doesNotMatch(String(await reader.passagesRead()), /planar|label/);
});

pageStory("an unlisted page's terms reach only other unlisted pages", async (reader) => {
  const head = `<meta name="robots" content="noindex">${widgetTag()}`;
  const use = `<p id="use">We now show that it is bipartite.</p>`;
  assert.deepEqual(await reader.read(html(`<p>${BIPARTITE}</p>`, head)), ["bipartite"]);
  await reader.read(html(use), { path: "public.html" });
  assert.equal(await reader.hasCardAt("#use", "bipartite"), false);
  await reader.read(html(use, head), { path: "preview.html" });
  assert.equal(await reader.hasCardAt("#use", "bipartite"), true);
});

const MATHJAX = {
  head: (more) => {
    publish("config.js", `MathJax = { startup: { typeset: false }, ${more} };`);
    return `<script src="config.js"></script><script src="/lib/mathjax/es5/tex-chtml.js"></script>`;
  },
  render: () => globalThis.MathJax.startup.promise.then(() => globalThis.MathJax.typeset()),
};
const RENDERERS = {
  MathJax: { ...MATHJAX, head: () => MATHJAX.head("") },
  "MathJax without its hidden MathML": {
    ...MATHJAX,
    head: () => MATHJAX.head("options: { menuOptions: { settings: { assistiveMml: false } } }"),
  },
  KaTeX: {
    head: () => `<link rel="stylesheet" href="/lib/katex/dist/katex.min.css">
      <script src="/lib/katex/dist/katex.min.js"></script>
      <script src="/lib/katex/dist/contrib/auto-render.min.js"></script>`,
    render: () => globalThis.renderMathInElement(document.body),
  },
};

for (const [name, { head, render }] of Object.entries(RENDERERS)) {
  pageStory(`${name}: formulas are read once, and render in cards on any page`, async (reader) => {
    reader.allowInlineStyles();
    const use = `<p id="use">We now show that the sine is bounded.</p>`;
    const body = String.raw`<p>A function \(f\) on \(\mathbb{R}\) is called bounded if
      \[ |f(x)| \le \frac{1}{c}. \] ${REMARK}</p>${use}`;
    assert.deepEqual(await reader.read(html(body, head() + widgetTag())), ["bounded"]);
    assert.equal((await reader.passagesRead()).length, 2);

    await reader.page.evaluate(render);
    assert.deepEqual(await reader.terms(), ["bounded"]);
    assert.deepEqual(await reader.highlighted(), ["bounded"]);
    assert.deepEqual(await reader.passagesRead(), []);
    assert.equal(await reader.page.locator("mjx-container, .katex").count(), 3);

    const assertCard = async () => {
      await reader.pointAt("#use", "bounded");
      assert.equal(await reader.card.locator("math").count(), 3);
      assert.equal(await reader.card.locator("math[display=block] mfrac").isVisible(), true);
      assert.match(await reader.definition(), /on ℝ is called bounded if [^\\]*\.$/);
    };
    await assertCard();
    await reader.read(html(use), { path: "later.html" });
    await assertCard();
    assert.match(await reader.card.getByRole("link").getAttribute("href"), /chapter\.html#term-/);
  });
}

pageStory("highlights follow a React app, and only new text is read", async (reader) => {
  const contents = `
    import { createElement as h } from "react";
    import { createRoot } from "react-dom/client";
    const root = createRoot(document.querySelector("#app"));
    globalThis.show = (route, texts) => {
      history.pushState(null, "", route);
      root.render(h("main", { key: route }, texts.map((text, key) => h("p", { key }, text))));
    };`;
  const stdin = { contents, resolveDir: inProject("") };
  publish(
    "app.js",
    buildSync({ stdin, bundle: true, minify: true, write: false }).outputFiles[0].text,
  );
  const show = async (route, ...texts) => {
    await reader.page.evaluate(([route, texts]) => globalThis.show(route, texts), [route, texts]);
    const terms = await reader.terms();
    assert.deepEqual(await reader.highlighted(), terms);
    return [terms, await reader.passagesRead()];
  };

  assert.deepEqual(
    await reader.read(html(`<div id="app"></div><script src="app.js"></script>`)),
    [],
  );
  assert.deepEqual(await show("one", BIPARTITE), [["bipartite"], [BIPARTITE]]);
  assert.deepEqual(await show("one", ABELIAN, BIPARTITE), [["abelian", "bipartite"], [ABELIAN]]);
  assert.deepEqual(await show("two", COMPACT), [["compact"], [COMPACT]]);
  assert.deepEqual(await show("one", BIPARTITE), [["bipartite"], []]);

  // Content that never rests is still read.
  await reader.page.evaluate((text) => {
    let tick = 0;
    setInterval(() => globalThis.show("three", [text, `The time is now ${tick++}.`]), 30);
  }, BETTI);
  while (String(await reader.terms()) !== "Betti poset");
});

pageStory("a comment's article hides no prose, and a note parts no sentence", async (reader) => {
  const note = `<span class="ltx_note"><sup class="ltx_note_mark">1</sup>${REMARK}</span>`;
  const body = `<p>${BIPARTITE.replace(" if", `${note} if`)}</p><p id="use">So it is bipartite.</p>
    <section id="comments"><article>Thanks.</article></section>`;
  assert.deepEqual(await reader.read(html(body)), ["bipartite"]);
  await reader.pointAt("#use", "bipartite");
  assert.equal(await reader.definition(), BIPARTITE);
});

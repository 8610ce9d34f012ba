// The author's italics and bold: as an option of `tag`, and from a page's styles in the widget.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { definienda, disk, fixture } from "./support/disk.js";
import { readText, termsOf } from "./support/project.js";
import { BOOK, html, publish, readerStory, widgetTag } from "./support/reader.js";
import { story } from "./support/story.js";

/** The model takes "graph" for the term, unless "group" is emphasized. */
const TWINS = "𝒜 graph and a group.";
const GRAPH = [3, 8];
const GROUP = [15, 20];
const DEFINITION = "A graph is called bipartite if its vertices split into two independent sets.";

const book = dirname(publish("chapter.html", ""));
writeFileSync(join(disk, "twins.jsonl"), readText("tests/site/twins.jsonl").repeat(80));
const corpora = ["--train", "twins.jsonl", "--train", fixture("definitions-train.jsonl")];
definienda("train", fixture("tiny.toml"), ...corpora, "--epochs", "6", "--out", "float");
definienda("quantize", "float", "--bits", "8", "--out", join(book, "styled"));

const MODEL = `${BOOK}styled`;
const WITH_BOOK = { mounts: { [BOOK]: book } };

async function loadStyled(visit) {
  await visit.openBlank();
  await visit.load({ model: MODEL, device: "cpu" });
}

story("`tag` takes emphasis as it is given, in UTF-16 units", WITH_BOOK, async (visit) => {
  await loadStyled(visit);
  assert.deepEqual(termsOf(await visit.tag(TWINS)), ["graph"]);
  assert.deepEqual(termsOf(await visit.tag(TWINS, { emphasis: [GROUP] })), ["group"]);
  const each = await visit.tag([TWINS, TWINS, TWINS], { emphasis: [[GROUP], undefined, [GRAPH]] });
  assert.deepEqual(each.map(termsOf), [["group"], ["graph"], ["graph"]]);
});

story("emphasis keeps its place in a long text of many paragraphs", WITH_BOOK, async (visit) => {
  await loadStyled(visit);
  const paragraph = `${TWINS}\n\n`;
  const emphasis = Array.from({ length: 500 }, (_, index) =>
    (index % 3 ? GROUP : GRAPH).map((edge) => index * paragraph.length + edge),
  );
  const spans = await visit.tag(paragraph.repeat(500), { emphasis: emphasis.toReversed() });
  assert.deepEqual(
    spans.map(({ start, end }) => [start, end]),
    emphasis,
  );
});

story("bad emphasis is refused, and the model goes on", WITH_BOOK, async (visit) => {
  await loadStyled(visit);
  const ranges = [[8, 3], [3, 3], [-1, 8], [3, 22], [3.5, 8], ["3", "8"], [3], null];
  const calls = [
    ...["group", GROUP, ...ranges.map((range) => [range])].map((bad) => [TWINS, bad]),
    [[TWINS, TWINS], [[GROUP]]],
    [[TWINS], [GROUP]],
  ];
  for (const call of calls) {
    const { code, message } = await visit.page.evaluate(
      ([input, emphasis]) => failureOf(model.tag(input, { emphasis })),
      call,
    );
    assert.equal(code, "input", JSON.stringify(call));
    assert.match(message, /emphasis must/);
  }
  assert.deepEqual(termsOf(await visit.tag(TWINS, { emphasis: [GROUP] })), ["group"]);
});

story("a source's emphasis counts only if its terms have it", WITH_BOOK, async (visit) => {
  await loadStyled(visit);
  const lastTerm = async (definition) => {
    const source = `${definition}\n\n`.repeat(12) + TWINS.replace("group", "*$&*");
    return termsOf(await visit.tag(source, { from: "markdown" })).at(-1);
  };
  assert.equal(await lastTerm(DEFINITION), "graph");
  assert.equal(await lastTerm(DEFINITION.replace("bipartite", "*$&*")), "group");
});

publish(
  "fonts.css",
  ".new { font-weight: 700 } .theorem { font-style: italic } .upright { font-style: normal }",
);
const HEAD = `<link rel="stylesheet" href="fonts.css">${widgetTag({ model: MODEL, device: "cpu" })}`;
const chapter = (body) => html(`<main>${body}</main>`, HEAD);
const twins = (marked) => `<p>${TWINS.replace("group", marked)}</p>`;

readerStory("the widget reads the emphasis that a page's styles give", {}, async (reader) => {
  for (const [marked, term] of [
    ["group", "graph"],
    ["<em>group</em>", "group"],
    ['<em class="upright">group</em>', "graph"],
    ['<span class="new">group</span>', "group"],
  ]) {
    assert.deepEqual(await reader.read(chapter(twins(marked))), [term], marked);
  }
  assert.deepEqual(await reader.read(), ["group"]);
  assert.equal(await reader.page.evaluate(() => seen.workers), 0);
});

readerStory("a page whose terms lack emphasis is read as plain text", {}, async (reader) => {
  const lastTerm = async (definition) => {
    const body = `<p>${definition}</p>`.repeat(12) + twins("<em>group</em>");
    return (await reader.read(chapter(body))).at(-1);
  };
  assert.equal(await lastTerm(DEFINITION), "graph");
  assert.equal(await lastTerm(DEFINITION.replace("bipartite", "<b>$&</b>")), "group");
});

readerStory("amid italics, only contrast is emphasis", {}, async (reader) => {
  const score = async (paragraph) => {
    await reader.open(chapter(paragraph + twins("<em>group</em>")));
    const [first, second] = await reader.scoredTerms();
    assert.deepEqual([first.text, second.text], ["bipartite", "group"]);
    return first.score;
  };
  const marked = (term) => DEFINITION.replace("bipartite", term);
  const upright = await score(`<p class="theorem">${marked('<em class="upright">$&</em>')}</p>`);
  assert.equal(await score(`<p>${marked("<em>$&</em>")}</p>`), upright);
  assert.notEqual(await score(`<p class="theorem">${DEFINITION}</p>`), upright);
});

readerStory("what a page adds later is read as the rest was", {}, async (reader) => {
  const definitions = `<p>${DEFINITION}</p>`.repeat(12);
  await reader.read(chapter(definitions.replaceAll("bipartite", "<em>$&</em>")));
  await reader.page.evaluate(
    (added) => document.querySelector("main").insertAdjacentHTML("beforeend", added),
    twins("<em>group</em>") + twins("group").replace("graph", "<em>$&</em>"),
  );
  assert.deepEqual((await reader.terms()).slice(-2), ["group", "graph"]);
});

import assert from "node:assert/strict";
import { clearCases, inProject, PASSAGES, readText, termsOf } from "./support/project.js";
import { story } from "./support/story.js";

const DEFAULT_MODEL = { model: inProject("dist/definienda/model") };
const CASES = clearCases(50);
const [{ text, terms, spans: nativeSpans }] = CASES;

story("a developer loads a model and tags a text", {}, async (visit) => {
  await visit.openBlank();
  assert.equal(await visit.load(), "cpu");
  const about = await visit.page.evaluate(() => ({ task: model.task, labels: model.labels }));
  assert.deepEqual(about, { task: "tag", labels: ["TERM"] });

  const spans = await visit.tag(text);
  assert.equal(spans.length, nativeSpans.length);
  for (const [index, { score, ...span }] of spans.entries()) {
    const { score: nativeScore, ...nativeSpan } = nativeSpans[index];
    assert.deepEqual(span, { term: nativeSpan.text, ...nativeSpan });
    assert.ok(Math.abs(score - nativeScore) < 0.02, `${score} is far from ${nativeScore}`);
  }
});

story("an array of texts gives an array of results", {}, async (visit) => {
  await visit.openBlank();
  await visit.load();
  assert.deepEqual((await visit.tag([text, "", text])).map(termsOf), [terms, [], terms]);
  assert.deepEqual(await visit.tag([]), []);
});

story("minScore leaves out the spans that score less", {}, async (visit) => {
  await visit.openBlank();
  await visit.load();
  const all = (await visit.tag(PASSAGES)).flat();
  const scores = [...new Set(all.map((span) => span.score))].sort((a, b) => a - b);
  const minScore = (scores[1] + scores[2]) / 2;
  const kept = (await visit.tag(PASSAGES, { minScore })).flat();
  assert.deepEqual(
    kept,
    all.filter((span) => span.score > minScore),
  );
});

story("near misses are slices of the text that were not tagged", DEFAULT_MODEL, async (visit) => {
  await visit.openBlank();
  await visit.load();
  const passage = `A graph is called bipartite if its vertices split into two independent sets.
    Trees are the simplest connected graphs.`;
  const [spans, misses] = await visit.page.evaluate(
    (passage) => Promise.all([model.tag(passage), model.nearMisses(passage)]),
    passage,
  );
  assert.ok(spans.length > 0 && misses.length > 0);
  for (const { start, end, text: words } of misses) {
    assert.equal(words, passage.slice(start, end));
    assert.ok(!spans.some((span) => span.start === start && span.end === end));
  }
});

story("fifty calls at once each get their own answer", {}, async (visit) => {
  await visit.openBlank();
  await visit.load();
  const results = await visit.page.evaluate(
    (cases) => Promise.all(cases.map(({ text }) => model.tag(text))),
    CASES,
  );
  assert.deepEqual(
    results.map(termsOf),
    CASES.map((each) => each.terms),
  );
});

story("an aborted call rejects, and those around it are answered", {}, async (visit) => {
  await visit.openBlank();
  await visit.load();
  const [before, waiting, already, after] = await visit.page.evaluate((text) => {
    const controller = new AbortController();
    const calls = [
      model.tag(text),
      failureOf(model.tag(text, { signal: controller.signal })),
      failureOf(model.tag(text, { signal: AbortSignal.abort() })),
      model.tag(text),
    ];
    controller.abort();
    return Promise.all(calls);
  }, text);
  assert.deepEqual([waiting.name, already.name], ["AbortError", "AbortError"]);
  assert.deepEqual([before, after].map(termsOf), [terms, terms]);
});

story("aborting a load in mid-download stops its worker", {}, async (visit) => {
  visit.holdWeights();
  await visit.openBlank();
  const workerClosed = visit.page
    .waitForEvent("worker")
    .then((worker) => worker.waitForEvent("close"));
  const failure = await visit.page.evaluate(() => {
    const controller = new AbortController();
    const onProgress = ({ loaded }) => loaded > 0 && controller.abort();
    return failureOf(definienda.load({ device: "cpu", onProgress, signal: controller.signal }));
  });
  assert.equal(failure.name, "AbortError");
  await workerClosed;
});

story("dispose stops the worker, and rejects unanswered and later calls", {}, async (visit) => {
  await visit.openBlank();
  await visit.load();
  const workerClosed = visit.page.workers()[0].waitForEvent("close");
  const codes = await visit.page.evaluate(async (text) => {
    const calls = [model.tag(text), model.tag(text), model.tag(text)];
    await calls.shift();
    model.dispose();
    const failures = await Promise.all([...calls, model.tag(text)].map(failureOf));
    return failures.map((failure) => failure.code);
  }, text);
  assert.deepEqual(codes, ["disposed", "disposed", "disposed"]);
  await workerClosed;
});

story("bad arguments are refused, and the model goes on working", {}, async (visit) => {
  await visit.openBlank();
  await visit.load();
  const failures = await visit.page.evaluate(() =>
    Promise.all(
      [
        model.tag(42),
        model.tag(["a text", null]),
        model.tag("a text", { minScore: 80 }),
        model.tag("a text", { minScore: NaN }),
        model.tag("x".repeat(2 ** 24 + 1)),
        model.tag("a text", { from: "docx" }),
        model.tag("a text", { from: "html", emphasis: [[0, 1]] }),
        model.nearMisses(),
        definienda.load({ device: "cuda" }),
        definienda.load({ model: "http://" }),
      ].map(failureOf),
    ),
  );
  for (const { name, code, message } of failures) {
    assert.deepEqual({ name, code }, { name: "DefiniendaError", code: "input" }, message);
  }
  assert.deepEqual(termsOf(await visit.tag(text)), terms);
});

story("a crash on the CPU fails one call, and the next gets a new worker", {}, async (visit) => {
  const repair = visit.crashOnTag();
  await visit.openBlank();
  await visit.load();
  const failure = await visit.page.evaluate((text) => failureOf(model.tag(text)), text);
  assert.equal(failure.code, "runtime");
  assert.match(failure.message, /crashed.*unreachable/);
  repair();
  assert.deepEqual(termsOf(await visit.tag(text)), terms);
});

story("progress climbs from nothing to the size of the model's files", {}, async (visit) => {
  await visit.openBlank();
  const reports = await visit.page.evaluate(async () => {
    const reports = [];
    await definienda.load({ device: "cpu", onProgress: (progress) => reports.push(progress) });
    return reports;
  });
  const { files } = JSON.parse(readText("target/tiny-model/manifest.json"));
  const total = files.reduce((sum, file) => sum + file.bytes, 0);
  assert.deepEqual(reports.at(0), { loaded: 0, total });
  assert.deepEqual(reports.at(-1), { loaded: total, total });
  assert.ok(reports.slice(1).every(({ loaded }, index) => loaded >= reports[index].loaded));
});

story(
  "a source's prose is tagged, and spans point into the source",
  DEFAULT_MODEL,
  async (visit) => {
    const sentence = (term) =>
      `A graph is called ${term} if its vertices split into two independent sets.`;
    const sources = {
      latex: [`% 😀 ${sentence("planar")}\n${sentence('\\emph{K\\"onig}')}`, 'K\\"onig', "König"],
      markdown: [
        `~~~\n😀 ${sentence("planar")}\n~~~\n${sentence("**bipartite**")}`,
        "bipartite",
        "bipartite",
      ],
      html: [
        `<nav>😀 ${sentence("planar")}</nav><p>${sentence("<i>K&ouml;nig</i>")}`,
        "K&ouml;nig",
        "König",
      ],
      text: [sentence("bipar-\ntite"), "bipar-\ntite", "bipartite"],
    };
    await visit.openBlank();
    await visit.load();
    await visit.tag(sources.text[0]);
    assert.ok(!visit.server.requests.some((path) => /(prose|readers)\.wasm$/.test(path)));
    for (const [from, [source, slice, term]] of Object.entries(sources)) {
      const spans = await visit.tag(source, { from });
      const found = spans.map((span) => [source.slice(span.start, span.end), span.text, span.term]);
      assert.deepEqual(found, [[slice, slice, term]]);
      assert.deepEqual(await visit.tag(["", source], { from }), [[], spans]);
    }
  },
);

story("a glossary has each term once, with its meaning and uses", DEFAULT_MODEL, async (visit) => {
  const definition = "A graph is called bipartite if its vertices split into two independent sets.";
  const filler = "The proof is left to the reader. ".repeat(12);
  const text = [`😀 We begin. ${definition}`, ...Array(24).fill(filler), "So trees are bipartite."];
  const glossary = (source, options) =>
    visit.page.evaluate(
      async ([source, options]) => {
        const reports = [];
        const onProgress = (report) => reports.push(report);
        return { entries: await model.glossary(source, { ...options, onProgress }), reports };
      },
      [source, options],
    );
  await visit.openBlank();
  await visit.load({ device: "cpu" });
  for (const from of ["text", "markdown"]) {
    const source = text.join("\n\n");
    const { entries, reports } = await glossary(source, { from });
    const [start, use] = [source.indexOf("bipartite"), source.lastIndexOf("bipartite")];
    const entry = { kind: "term", term: "bipartite", meaning: definition, start, end: start + 9 };
    const uses = { uses: 1, useRanges: [[use, use + 9]] };
    assert.deepEqual(entries, [{ ...entry, ...uses, score: entries[0].score }]);
    assert.deepEqual(
      reports.map(({ done, total, spans }) => [done === total, termsOf(spans)]),
      [
        [false, ["bipartite"]],
        [true, []],
      ],
    );
    const hasReaders = visit.server.requests.some((path) => path.endsWith("readers.wasm"));
    assert.equal(hasReaders, from !== "text");
  }
  assert.deepEqual((await glossary("")).entries, []);
  for (const options of [{ from: "word" }, { from: "html", emphasis: [] }, { minScore: 2 }]) {
    const failure = await visit.page.evaluate((bad) => failureOf(model.glossary("", bad)), options);
    assert.equal(failure.code, "input");
  }
  const results = await visit.page.evaluate(async () => [
    await model.formatGlossary([{ kind: "symbol", term: "$x$", meaning: "a \ud83d" }], "text"),
    (await failureOf(model.formatGlossary([], "word"))).code,
    (await failureOf(model.formatGlossary([null], "csv"))).code,
  ]);
  assert.deepEqual(results, ["$x$\tsymbol\ta \ufffd\n", "input", "input"]);
});

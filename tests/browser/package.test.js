// The npm package, packed and then installed in an empty project.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { build, createLogger, createServer } from "vite";
import { inProject, TINY_MODEL } from "./support/project.js";
import { html, widgetTag } from "./support/reader.js";
import { story } from "./support/story.js";

const TEXT = "A graph is called bipartite if its vertices split into two independent sets.";

const project = realpathSync(mkdtempSync(join(tmpdir(), "definienda-project-")));
after(() => rmSync(project, { recursive: true }));

const write = (path, text) => writeFileSync(join(project, path), text);
const OPTIONS = { cwd: project, encoding: "utf8", stdio: "pipe", timeout: 120_000 };
const run = (command, ...args) => execFileSync(command, args, OPTIONS).trim();

/** Runs a module in Node, which must end by itself and warn of nothing, and parses what it prints. */
function runInNode(source) {
  const { status, stdout, stderr } = spawnSync(
    "node",
    ["--input-type=module", "-e", source],
    OPTIONS,
  );
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
  return JSON.parse(stdout);
}

write("package.json", '{ "type": "module" }');
run("npm", "install", "--offline", "--no-audit", run("npm", "pack", inProject("pkg")));
write(
  "main.js",
  `import { load } from "definienda";
  load({ device: "cpu" })
    .then((model) => model.tag(${JSON.stringify(TEXT)}))
    .then(([span]) => span.text, String)
    .then((result) => document.body.append(Object.assign(document.createElement("output"), { value: result })));`,
);
const ICON = '<link rel="icon" href="data:,">';
write("index.html", `<!doctype html>${ICON}<script type="module" src="./main.js"></script><body>`);

async function assertTags({ page }, url) {
  await page.goto(url);
  assert.equal(await page.locator("output").innerText(), "bipartite");
}

test("Node runs the default model on the CPU", () => {
  const result = runInNode(`
    import { load } from "definienda";
    const model = await load();
    const [span] = await model.tag("𝒜 😀. ${TEXT}");
    console.log(JSON.stringify([model.device, span.text, span.start]));`);
  assert.deepEqual(result, ["cpu", "bipartite", "𝒜 😀. ".length + TEXT.indexOf("bipartite")]);
});

test("Node takes a model's path, shares out a long call, and reports failures", () => {
  const { terms, failures } = runInNode(`
    import { load } from "definienda";
    const model = await load({ model: ${JSON.stringify(TINY_MODEL)} });
    const terms = (await model.tag(Array(200).fill("${TEXT}"))).map(([span]) => span.text);
    model.dispose();
    const attempts = [model.tag(""), load({ device: "webgpu" }), load({ model: "no #such" })];
    const failures = (await Promise.allSettled(attempts)).map(({ reason }) => [reason.code, reason.message]);
    console.log(JSON.stringify({ terms, failures }));`);
  assert.deepEqual(terms, Array(200).fill("bipartite"));
  assert.deepEqual(
    failures.map(([code]) => code),
    ["disposed", "device", "download"],
  );
  assert.match(failures[2][1], /no #such\/manifest\.json/);
});

test("importing any of it on a server does nothing", () => {
  const changes = runInNode(`
    const state = () => [Reflect.ownKeys(globalThis).map(String), process.getActiveResourcesInfo().filter((name) => /Timeout|Port/.test(name))];
    const before = state();
    await import("definienda");
    await import("./node_modules/definienda/dist/index.js");
    await import("./node_modules/definienda/dist/widget.js");
    console.log(JSON.stringify([before, state()]));`);
  assert.deepEqual(...changes);
});

test("the types check a program, and catch its mistake", () => {
  write(
    "typed.ts",
    `import { load, type Span } from "definienda";
    const model = await load({ device: "cpu" });
    export const spans: Span[][] = await model.tag(["a", "b"]);
    // @ts-expect-error There is no such device.
    await load({ device: "cuda" });`,
  );
  const tsc = inProject("node_modules/.bin/tsc");
  run(tsc, "--strict", "--noEmit", "--module", "nodenext", "--skipDefaultLibCheck", "typed.ts");
});

const mounts = { "/project/": project };

story("it works with no bundler", { mounts }, async (visit) => {
  const imports = { definienda: "./node_modules/definienda/dist/index.js" };
  const map = `<script type="importmap">${JSON.stringify({ imports })}</script>`;
  write(
    "plain.html",
    `<!doctype html>${ICON}${map}<script type="module" src="main.js"></script><body>`,
  );
  visit.server.headers = {};
  await assertTags(visit, visit.server.url("/project/plain.html"));
});

/** Vite with no configuration. What it warns of fails the story. */
function viteOptions({ messages }) {
  const complain = (message) => messages.push(message);
  const customLogger = {
    ...createLogger("silent"),
    warn: complain,
    warnOnce: complain,
    error: complain,
  };
  return { root: project, configFile: false, logLevel: "warn", customLogger };
}

story("it works in Vite's dev server, also when rendering there", {}, async (visit, t) => {
  visit.excuse(/^\[vite\] connect/);
  const vite = await createServer({
    ...viteOptions(visit),
    server: { host: "127.0.0.1", port: 0 },
  });
  t.after(() => vite.close());
  await vite.listen();
  await assertTags(visit, vite.resolvedUrls.local[0]);

  write("server.js", 'export { load } from "definienda";');
  assert.equal(typeof (await vite.ssrLoadModule("/server.js")).load, "function");
});

story("it works in Vite's build, under a sub-path", { mounts }, async (visit) => {
  await build({ ...viteOptions(visit), base: "./" });
  visit.server.headers["content-security-policy"] = visit.server.headers[
    "content-security-policy"
  ].replace("img-src", "img-src data:");
  await assertTags(visit, visit.server.url("/project/dist/"));
});

story("one command copies what a site needs", { mounts }, async ({ page, server }) => {
  run("npx", "--no", "--", "definienda-copy", "small", "--no-model");
  assert.deepEqual(readdirSync(join(project, "small/definienda")), [
    "embed.js",
    "symbols.js",
    "widget.js",
  ]);
  assert.throws(() => run("npx", "--no", "definienda-copy"), { status: 2, stderr: /Usage/ });

  run("npx", "--no", "definienda-copy", "static");
  write("static/index.html", html(TEXT, widgetTag({ device: "cpu" }, "definienda/")));
  await page.goto(server.url("/project/static/"));
  await page.getByRole("button", { name: "Glossary 1" }).waitFor();
});

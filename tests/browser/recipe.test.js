// The first recipe of docs/training.md, as it is written. It downloads a small encoder.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { disk } from "./support/disk.js";
import { inProject, readText } from "./support/project.js";
import { story } from "./support/story.js";

story("the first recipe for training ends in a page that works", {}, async (visit, t) => {
  const [, recipe] = /```sh\n(.*?)\n```/s.exec(readText("docs/training.md"));
  const [build, ...steps] = recipe.split("\n");
  const serve = steps.pop();

  // A clone in which that has been run.
  assert.equal(build, "make build");
  mkdirSync(join(disk, "target"));
  for (const path of ["target/release", "dist", "tests"]) {
    symlinkSync(inProject(path), join(disk, path));
  }
  execFileSync("bash", ["-ec", steps.join("\n")], { cwd: disk, stdio: "pipe" });

  // Port 8000 may be taken.
  const server = spawn("bash", ["-c", `exec ${serve.replace(" 8000 ", " 0 ")}`], {
    cwd: disk,
    env: { ...process.env, PYTHONUNBUFFERED: "1" },
    stdio: ["ignore", "pipe", "ignore"],
  });
  t.after(() => server.kill());
  const [address] = /http:[^)]+/.exec(await once(server.stdout, "data"));

  // The page has no icon, and the browser no GPU.
  visit.excuse(/^Failed to load resource/, /^No available adapters/);
  await visit.page.goto(address);
  await visit.page.getByRole("button", { name: "Glossary 1" }).waitFor();
  const terms = await visit.page.evaluate(() =>
    [...CSS.highlights.get("definienda-term")].map(String),
  );
  assert.deepEqual(terms, ["bipartite"]);
});

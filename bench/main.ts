// `make bench`: the product beside its peers, in one run. docs/performance.md says what is compared.

import { existsSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { PAGE } from "../www/workloads.js";
import { readBook } from "./book.js";
import { BrowserBench } from "./browser.js";
import { profileNatively, raceNatively, readArchitecture, writeOnnxModels } from "./native.js";
import { raceTraining } from "./training.js";

const { values, positionals: models } = parseArgs({
  options: { rounds: { type: "string" }, parts: { type: "string" }, book: { type: "string" } },
  allowPositionals: true,
});
const { book = "" } = values;
const rounds = Number(values.rounds);
if (!(rounds >= 1)) throw new Error("ROUNDS must be at least 1");

console.log(`
${cpus()[0]?.model ?? "Unknown processor"}, ${availableParallelism()} cores.
Cells are medians with their range. A ratio is the peer's figure over ours, so above 1 we lead.
`);

for (const model of models) {
  const architecture = readArchitecture(model);
  console.log(`## ${model}, ${architecture.layers} × ${architecture.hidden_size}\n`);
  writeOnnxModels(architecture);
  // Stock burn and training take minutes on a large model, and would show nothing new.
  const isFirst = model === models[0];
  const browser = new BrowserBench(model, architecture, isFirst);
  const parts: Record<string, () => Promise<Printable> | Printable> = {
    start: () => browser.raceStarts(rounds),
    browser: () => browser.race(rounds),
    memory: () => browser.weigh(),
    native: () => raceNatively(model, [PAGE], rounds),
    book: async () => {
      if (!isFirst) return "";
      if (!existsSync(book)) return `There is no book at ${book}. Give one with BOOK=FILE.jsonl.\n`;
      const workloads = readBook(book, model);
      const tables = [
        await browser.raceAlone(workloads, rounds),
        raceNatively(model, workloads, rounds),
      ];
      return tables.join("\n");
    },
    gpu: () => browser.raceOnGpu(rounds),
    webgpu: () => (isFirst ? browser.countGpuWork() : ""),
    training: () => (isFirst ? raceTraining(model, architecture, rounds) : ""),
    profile: async () => (isFirst ? `${await browser.profile()}\n${profileNatively(model)}` : ""),
  };
  for (const name of values.parts?.split(" ") ?? []) {
    const part = parts[name];
    if (!part) throw new Error(`${name} is none of ${Object.keys(parts).join(", ")}`);
    console.log((await part()).toString());
  }
}

interface Printable {
  toString(): string;
}

// The command line beside onnxruntime's Python package.

import { spawnSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { PAGE } from "../www/workloads.js";
import type { Workload } from "./book.js";
import type { Architecture } from "./page/peer.js";
import { CLI, output, PYTHON, timeCommand } from "./programs.js";
import { Table } from "./report.js";

const runPeer = (...args: string[]) => output(PYTHON, ["bench/onnx_peer.py", ...args]);

export function readArchitecture(model: string): Architecture {
  return JSON.parse(output(CLI, ["info", "--json", "--model", model])) as Architecture;
}

export function writeOnnxModels(architecture: Architecture): void {
  runPeer("write", "target/bench", JSON.stringify(architecture));
}

/** The workloads have the same text. */
export function raceNatively(model: string, workloads: Workload[], rounds: number): Table {
  const table = new Table("Native CPU, ms");
  const lengths = JSON.stringify(workloads[0]?.lengths);
  for (const threads of new Set([1, availableParallelism()])) {
    const time = (work: Workload) => timeCommand(CLI, tagging(model, work), reading(work, threads));
    for (let round = 0; round < rounds; round++) {
      const theirs = runPeer("time", "target/bench/int8.onnx", String(threads), lengths);
      for (const work of workloads) {
        const row = `${work.name}, ${threads} ${threads === 1 ? "thread" : "threads"}`;
        // The peer's time leaves out its start, so the time of a run on one word is taken off ours.
        table.add(row, "definienda", time(work) - time({ ...PAGE, texts: ["a"] }));
        table.add(row, "onnxruntime", Number(theirs));
      }
    }
  }
  return table;
}

export function profileNatively(model: string): string {
  const { stderr } = spawnSync(CLI, [...tagging(model, PAGE), "--profile"], reading(PAGE, 1));
  return `Native, ${PAGE.name} on one thread:\n\n${stderr.toString()}`;
}

function tagging(model: string, { gate }: Workload): string[] {
  const flags = gate ? [] : ["--no-gate"];
  return ["tag", "--model", model, "--device", "cpu", "--from", "jsonl", ...flags];
}

function reading(work: Workload, threads: number): { input: string; env: NodeJS.ProcessEnv } {
  const rows = work.texts.map((text, row) => ({ text, emphasis: work.emphasis?.[row] }));
  return {
    input: rows.map((row) => JSON.stringify(row)).join("\n"),
    env: { ...process.env, RAYON_NUM_THREADS: String(threads) },
  };
}

// The worker of prose.wasm or readers.wasm. It holds the jobs that are under way.

import init, * as wasm from "definienda-prose-wasm";
import { DefiniendaError } from "../errors.js";
import type { ProseRequest } from "../protocol.js";
import { startModule } from "./module.js";
import { serve } from "./serve.js";

/** Each kind of job has some of them. */
type Methods = Record<ProseRequest["call"], (...args: ProseRequest["args"]) => string>;

const jobs = new Map<number, wasm.Page | wasm.Paper | wasm.Source>();
let hasStarted = false;

serve(async (request: ProseRequest) => {
  if (!hasStarted) await startModule(init, new URL(request.wasmUrl));
  hasStarted = true;
  try {
    return answer(request);
  } catch (error) {
    throw typeof error === "string" ? new DefiniendaError("input", error) : error;
  }
});

function answer({ job, call, args }: ProseRequest): string {
  switch (call) {
    case "selectors":
    case "_export":
      return wasm[call](...(args as [string, string]));
    case "Page":
    case "Paper":
    case "Source":
      jobs.set(job, new wasm[call](...(args as [string, string, string, string])));
      return "null";
    case "free":
      jobs.get(job)?.free();
      jobs.delete(job);
      return "null";
    default:
      return (jobs.get(job) as unknown as Methods | undefined)?.[call](...args) ?? "null";
  }
}

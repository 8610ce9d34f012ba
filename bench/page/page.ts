// Runs one contestant in a tab. Times are taken here, so they include the trip to the worker.

import { load } from "definienda";
import type { Workload } from "../book.js";
import type { PeerReply, PeerRequest, Setup } from "./peer.js";

export type Contestant = keyof typeof STARTERS;
type Run = (workload: Workload) => Promise<unknown>;

const STARTERS = {
  definienda: startProduct,
  "onnxruntime-web": (setup: Setup) => startPeer("onnx-worker.js", setup),
  "stock burn": (setup: Setup) => startPeer("burn-worker.js", setup),
};

async function startProduct({ device }: Setup): Promise<Run> {
  const model = await load({ model: "/model/", device });
  return async ({ texts, emphasis, gate = false }) => {
    await model.tag(texts, { emphasis, gate });
    if (model.device !== device) throw new Error(`the model left ${device}`);
  };
}

async function startPeer(script: string, setup: Setup): Promise<Run> {
  const worker = new Worker(script, { type: "module" });
  const ask = async (request: PeerRequest) => {
    const failure = await new Promise<PeerReply>((resolve) => {
      worker.onmessage = ({ data }: MessageEvent<PeerReply>) => {
        resolve(data);
      };
      worker.onerror = () => {
        resolve("the worker failed");
      };
      worker.postMessage(request);
    });
    if (failure !== null) throw new Error(`${script}: ${failure}`);
  };
  await ask(setup);
  return ({ lengths }) => ask(lengths);
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

let run: Run;

const bench = {
  // These two give the milliseconds that they took.
  start: (contestant: Contestant, setup: Setup) =>
    timed(async () => (run = await STARTERS[contestant](setup))),
  run: (workload: Workload) => timed(() => run(workload)),
  profile: () =>
    new Promise<string>((resolve, reject) => {
      const worker = new Worker("profile-worker.js", { type: "module" });
      worker.onmessage = ({ data }: MessageEvent<string>) => {
        resolve(data);
      };
      worker.onerror = reject;
    }),
};

declare global {
  interface Window {
    bench: typeof bench;
  }
}
window.bench = bench;

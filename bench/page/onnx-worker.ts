import type * as Onnx from "onnxruntime-web";
import { servePeer } from "./peer.js";

/** The smallest build for each device. */
const SETTINGS = {
  cpu: { script: "/onnxruntime/ort.wasm.min.mjs", provider: "wasm" },
  webgpu: { script: "/onnxruntime/ort.jspi.min.mjs", provider: "webgpu" },
};

/** What onnxruntime is quickest with on WebGPU: 4-bit weights, and f16 if the adapter has it. */
async function modelForGpu(): Promise<string> {
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  return adapter?.features.has("shader-f16") ? "/q4-f16.onnx" : "/q4-f32.onnx";
}

servePeer(async ({ device }) => {
  const { script, provider } = SETTINGS[device];
  const model = device === "cpu" ? "/int8.onnx" : await modelForGpu();
  const [{ env, InferenceSession, Tensor }, bytes] = await Promise.all([
    import(script) as Promise<typeof Onnx>,
    fetchCached(model),
  ]);
  env.wasm.numThreads = 1;
  const session = await InferenceSession.create(bytes, { executionProviders: [provider] });
  return async (ids) => {
    const shape = [1, ids.length];
    const outputs = await session.run({
      ids: new Tensor(ids, shape),
      positions: new Tensor(Int32Array.from(ids.keys()), shape),
    });
    return Object.values(outputs)[0]?.data as Float32Array;
  };
});

/** Keeps the model where the product keeps its own. */
async function fetchCached(url: string): Promise<ArrayBuffer> {
  const cache = await caches.open("peer");
  const cached = await cache.match(url);
  if (cached) return cached.arrayBuffer();
  const bytes = await (await fetch(url)).arrayBuffer();
  await cache.put(url, new Response(bytes));
  return bytes;
}

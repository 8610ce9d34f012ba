import assert from "node:assert/strict";
import { meterUsage, usageOf } from "./support/meter.js";
import { clearCases, PASSAGES, termsOf } from "./support/project.js";
import { story } from "./support/story.js";

const CASES = clearCases(3);
const [{ text, terms }] = CASES;
const WEBGPU = { device: "webgpu" };
const FALLBACK_WARNING = /^definienda: the GPU failed, so the CPU takes over/;

story("without an adapter, auto takes the CPU and webgpu is refused", {}, async (visit) => {
  visit.excuse(/^No available adapters/);
  await visit.openBlank();
  assert.equal(await visit.load({}), "cpu");
  assert.equal((await visit.failToLoad(WEBGPU)).code, "device");
});

story("auto passes over a software adapter, which webgpu takes", { gpu: true }, async (visit) => {
  await visit.openBlank();
  assert.equal(await visit.load({}), "cpu");
  assert.equal(await visit.load(WEBGPU), "webgpu");
  assert.deepEqual(termsOf(await visit.tag(text)), terms);
  assert.equal(await visit.device(), "webgpu");
});

story("auto takes an adapter that says it is hardware", { gpu: true }, async (visit) => {
  await visit.page.addInitScript(() => {
    Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
  });
  await visit.openBlank();
  assert.equal(await visit.load({}), "webgpu");
});

const runtimesFetched = ({ server }) =>
  server.requests.flatMap((path) => path.match(/(?<=definienda-)\w+(?=\.wasm$)/) ?? []);

story("a visitor downloads one build, the best that can run", { gpu: true }, async (visit) => {
  await visit.openBlank();
  await visit.load(WEBGPU);
  await visit.load();
  await visit.withoutRelaxedSimd();
  await visit.load();
  assert.deepEqual(runtimesFetched(visit), ["webgpu", "relaxed", "cpu"]);
});

story("without navigator.gpu, the CPU runs", { gpu: true }, async (visit) => {
  await visit.page.addInitScript(() => delete Navigator.prototype.gpu);
  await visit.openBlank();
  assert.equal(await visit.load({}), "cpu");
  assert.equal((await visit.failToLoad(WEBGPU)).code, "device");
});

story("without WebAssembly, the error says so", {}, async (visit) => {
  await visit.openBlank();
  await visit.page.evaluate(() => delete window.WebAssembly);
  const { code, message } = await visit.failToLoad();
  assert.equal(code, "runtime");
  assert.match(message, /WebAssembly/);
});

async function assertFellBack(visit) {
  assert.equal(await visit.device(), "cpu");
  assert.equal(visit.messages.filter((message) => FALLBACK_WARNING.test(message)).length, 1);
  // Rust and the browser each have their own say about a GPU that fails.
  visit.excuse(FALLBACK_WARNING, /^panicked at/, /used in submit while destroyed/);
}

story("a GPU that computes wrong numbers is dropped for the CPU", { gpu: true }, async (visit) => {
  visit.inEveryWorker(() => {
    const { writeBuffer } = GPUQueue.prototype;
    GPUQueue.prototype.writeBuffer = function (buffer, offset, ...data) {
      // Weights are the only uploads this large: sizes and token ids arrive intact.
      if (data[0].byteLength < 1024) writeBuffer.call(this, buffer, offset, ...data);
    };
  });
  await visit.openBlank();
  assert.equal(await visit.load(WEBGPU), "cpu");
  assert.deepEqual(termsOf(await visit.tag(text)), terms);
  await assertFellBack(visit);
});

/** Keeps the worker's device as `gpuDevice`, and calls `beforeSubmit` when a story has set it. */
function exposeDevice() {
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    return (self.gpuDevice = await requestDevice.call(this, descriptor));
  };
  const { submit } = GPUQueue.prototype;
  GPUQueue.prototype.submit = function (commands) {
    self.beforeSubmit?.();
    submit.call(this, commands);
  };
}

const GPU_FAULTS = {
  "is lost in mid-run": () => {
    self.beforeSubmit = () => self.gpuDevice.destroy();
  },
  "silently skips its work": () => {
    const { createCommandEncoder } = self.gpuDevice;
    self.gpuDevice.createCommandEncoder = function (descriptor) {
      const encoder = createCommandEncoder.call(this, descriptor);
      const destroyed = this.createBuffer({ size: 4, usage: GPUBufferUsage.COPY_DST });
      encoder.clearBuffer(destroyed);
      destroyed.destroy();
      return encoder;
    };
  },
};

for (const [title, fault] of Object.entries(GPU_FAULTS)) {
  story(`the GPU ${title}: the CPU answers every pending call`, { gpu: true }, async (visit) => {
    visit.inEveryWorker(exposeDevice);
    await visit.openBlank();
    assert.equal(await visit.load(WEBGPU), "webgpu");
    await visit.page.workers()[0].evaluate(fault);
    const results = await visit.page.evaluate(
      (cases) => Promise.all(cases.map(({ text }) => model.tag(text))),
      CASES,
    );
    assert.deepEqual(
      results.map(termsOf),
      CASES.map((each) => each.terms),
    );
    await assertFellBack(visit);
  });
}

story("the GPU is lost while idle: the device changes at once", { gpu: true }, async (visit) => {
  visit.inEveryWorker(exposeDevice);
  await visit.openBlank();
  assert.equal(await visit.load(WEBGPU), "webgpu");
  const warned = visit.page.waitForEvent("console", (line) => FALLBACK_WARNING.test(line.text()));
  await visit.page.workers()[0].evaluate(() => void setTimeout(() => self.gpuDevice.destroy(), 50));
  await warned;
  await assertFellBack(visit);
  assert.deepEqual(termsOf(await visit.tag(text)), terms);
});

for (const device of ["cpu", "webgpu"]) {
  const title = `over hundreds of calls on ${device}, memory levels off and no shader is compiled`;
  story(title, { gpu: true }, async (visit) => {
    visit.inEveryWorker(meterUsage);
    await visit.openBlank();
    await visit.load({ device });
    const usage = () => usageOf(visit.page);
    const tagPrefixes = (calls) =>
      visit.page.evaluate(
        async ([text, calls]) => {
          for (let call = 0; call < calls; call++) {
            await model.tag(text.slice(0, 1 + ((call * 37) % text.length)));
          }
        },
        [PASSAGES.join(" ").slice(0, 300), calls],
      );

    const loaded = await usage();
    assert.equal(loaded.shaders > 0, device === "webgpu");
    // A GPU in software is slow at the barriers of tiled kernels.
    const calls = device === "cpu" ? 500 : 100;
    await tagPrefixes(calls);
    const warm = await usage();
    await tagPrefixes(calls);
    const last = await usage();
    assert.equal(await visit.device(), device);
    assert.equal(last.shaders, loaded.shaders);
    for (const kind of ["wasmBytes", "gpuBytes"]) {
      assert.ok(last[kind] <= warm[kind] * 1.05, `${kind}: ${warm[kind]}, then ${last[kind]}`);
    }
  });
}

story(
  "the GPU's kernel is remembered, and each gives the CPU's spans",
  { gpu: true },
  async (visit) => {
    const texts = PASSAGES.slice(0, 20);
    const terms = async () => (await visit.tag(texts)).flat().map(({ start, end }) => [start, end]);
    const choose = (name) =>
      visit.page.evaluate(async (name) => {
        const cache = await caches.open("definienda https://kernels.invalid/");
        const [request] = await cache.keys();
        const [[key, chosen]] = Object.entries(await (await cache.match(request)).json());
        await cache.put(request, Response.json({ [key]: name }));
        return chosen;
      }, name);
    await visit.openBlank();
    await visit.load({ device: "cpu" });
    const expected = await terms();
    await visit.load({ device: "webgpu" });
    for (const name of ["f32", "packed dot"]) {
      await choose(name);
      await visit.load({ device: "webgpu" });
      assert.deepEqual([await terms(), await visit.device()], [expected, "webgpu"]);
      assert.equal(await choose(name), name);
    }
  },
);

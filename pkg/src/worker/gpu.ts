import { rememberKernels } from "definienda-wasm";
import { ModelCache } from "./cache.js";

/** Runs a load that chooses the GPU's kernels by timing them, unless an earlier visit has done so. */
export async function withKernelsRemembered<T>(load: () => Promise<T>): Promise<T> {
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  const { vendor, architecture } = (adapter as Partial<GPUAdapter> | null)?.info ?? {};
  // Only a key: nothing is ever fetched from it.
  const url = new URL("https://kernels.invalid/");
  url.search = `${vendor} ${architecture} ${navigator.userAgent}`;
  const cache = new ModelCache(url);
  const known = rememberKernels(new TextDecoder().decode(await cache.read(url)));
  const loaded = await load();
  const chosen = rememberKernels("");
  if (chosen !== known) {
    await cache.keepOnly([]);
    await cache.write(url, new TextEncoder().encode(chosen));
  }
  return loaded;
}

/**
 * Reports the loss of, or an error on, any GPU device that this worker goes on to open. After an
 * error such as running out of memory, WebGPU skips the work and reads back stale numbers as if
 * nothing had happened. wgpu keeps its device to itself, so it is caught as it is made.
 */
export function watchGpu(onFailure: (cause: string) => void): void {
  // eslint-disable-next-line @typescript-eslint/unbound-method -- called with its adapter below
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    const device = await requestDevice.call(this, descriptor);
    device.addEventListener("uncapturederror", ({ error }) => {
      onFailure(error.message);
    });
    void device.lost.then(({ message }) => {
      onFailure(`device lost: ${message}`);
    });
    return device;
  };
}

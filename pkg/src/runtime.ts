import type { Device } from "./types.js";

/** One build of a crate, and the worker script that holds its bindings. */
export interface Runtime {
  script: URL;
  wasm: URL;
}

/** A module whose only function is `i32x4.relaxed_dot_i8x16_i7x16_add_s`. */
// prettier-ignore
const RELAXED_SIMD_PROBE = Uint8Array.of(
  0, 97, 115, 109, 1, 0, 0, 0,
  1, 8, 1, 96, 3, 123, 123, 123, 1, 123,
  3, 2, 1, 0,
  10, 13, 1, 11, 0, 32, 0, 32, 1, 32, 2, 253, 147, 2, 11,
);

/** The one build that a visitor needs. Each address is spelt out, so that bundlers can see it. */
export function chooseRuntime(device: Device): Runtime {
  if (device === "webgpu") {
    return {
      script: new URL("./worker-webgpu.js", import.meta.url),
      wasm: new URL("./definienda-webgpu.wasm", import.meta.url),
    };
  }
  if (WebAssembly.validate(RELAXED_SIMD_PROBE)) {
    return {
      script: new URL("./worker-relaxed.js", import.meta.url),
      wasm: new URL("./definienda-relaxed.wasm", import.meta.url),
    };
  }
  return {
    script: new URL("./worker-cpu.js", import.meta.url),
    wasm: new URL("./definienda-cpu.wasm", import.meta.url),
  };
}

/** The rules about words and glossaries. */
export function locateProse(): Runtime {
  return {
    script: new URL("./worker-prose.js", import.meta.url),
    wasm: new URL("./prose.wasm", import.meta.url),
  };
}

/** The same with the readers of markup, which only `from` needs. */
export function locateReaders(): Runtime {
  return {
    script: new URL("./worker-readers.js", import.meta.url),
    wasm: new URL("./readers.wasm", import.meta.url),
  };
}

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

export const ONLY_THIS_MACHINE =
  "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";

/** @param {string} command */
export const onPath = (command) =>
  execFileSync("sh", ["-c", 'command -v "$0"', command], { encoding: "utf8" }).trim();

/**
 * Starts the Chromium on PATH, or the one that CHROMIUM names. With `gpu`, it has a software WebGPU
 * adapter, or with "hardware" the machine's own. Every name
 * under .test leads to this machine, and no other name leads anywhere.
 *
 * @param {{ gpu?: boolean | "hardware" }} options
 */
export function launchChromium({ gpu = false } = {}) {
  return chromium.launch({
    executablePath: onPath(process.env.CHROMIUM || "chromium"),
    args: [
      ONLY_THIS_MACHINE,
      "--js-flags=--expose-gc",
      ...(gpu ? ["--enable-unsafe-webgpu"] : ["--disable-gpu"]),
      ...(gpu === true ? ["--use-webgpu-adapter=swiftshader"] : []),
      ...(gpu === "hardware" ? ["--enable-gpu", "--enable-features=Vulkan"] : []),
    ],
  });
}

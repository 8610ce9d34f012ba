#!/usr/bin/env node
// `npx definienda`, which runs the command from this platform's package.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

const PLATFORM = `${process.platform}-${process.arch}`;
const FILE = process.platform === "win32" ? "definienda.exe" : "definienda";

function fail(cause: string): never {
  console.error(`error: ${cause}`);
  process.exit(1);
}

function find(): string {
  try {
    return createRequire(import.meta.url).resolve(`@definienda/${PLATFORM}/${FILE}`);
  } catch {
    fail(
      `the command is in the package @definienda/${PLATFORM}, which is not installed. ` +
        "Install its tarball, which `make npm` writes, or build the command with cargo.",
    );
  }
}

const child = spawn(find(), process.argv.slice(2), { stdio: "inherit" });
// A signal that reaches only this process must not leave the command running.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(`the command could not be started: ${error.message}`));
child.on("exit", (status, signal) => {
  process.exitCode = signal ? 128 + constants.signals[signal] : (status ?? 1);
});

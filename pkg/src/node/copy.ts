#!/usr/bin/env node
// The command that puts the browser's files into a site's static folder.

import { cpSync, mkdirSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { messageOf } from "../errors.js";

const USAGE = `Usage: definienda-copy DIR [--no-model]

Copies the widget, the library and both models into DIR/definienda.

  --no-model  Copy only the widget, for a site that uses data-terms`;

const WIDGET = /^(widget|symbols|embed)\.js$/;
const LIBRARY = /^(index\.js|live\.js|worker-.*\.js|.*\.wasm|model|model-light)$/;

function copy(folder: string, withModel: boolean): void {
  const source = fileURLToPath(new URL(".", import.meta.url));
  const target = basename(resolve(folder)) === "definienda" ? folder : join(folder, "definienda");
  const names = readdirSync(source).filter(
    (name) => WIDGET.test(name) || (withModel && LIBRARY.test(name)),
  );
  mkdirSync(target, { recursive: true });
  for (const name of names) cpSync(join(source, name), join(target, name), { recursive: true });
  console.error(`Copied ${names.join(", ")} into ${target}`);
}

let isUnderstood = false;
try {
  const { values, positionals } = parseArgs({
    options: { "no-model": { type: "boolean" }, help: { type: "boolean", short: "h" } },
    allowPositionals: true,
  });
  const [folder, ...others] = positionals;
  if (values.help) {
    console.log(USAGE);
  } else {
    if (!folder || others.length > 0) throw new Error("name one folder");
    isUnderstood = true;
    copy(folder, !values["no-model"]);
  }
} catch (error) {
  console.error(`error: ${messageOf(error)}${isUnderstood ? "" : `\n\n${USAGE}`}`);
  process.exitCode = isUnderstood ? 1 : 2;
}

// Models that a test makes with the command, and opens as a visitor would.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { inProject } from "./project.js";

export const disk = mkdtempSync(join(tmpdir(), "definienda-models-"));
after(() => rmSync(disk, { recursive: true }));

export const fixture = (name) => inProject(`tests/fixtures/${name}`);
export const definienda = (...args) =>
  execFileSync(inProject("target/release/definienda"), [...args, "--device", "cpu"], {
    cwd: disk,
    stdio: "pipe",
  });

export async function openFolder(page, folder) {
  // Playwright has to be listening for the dialog before the key goes down.
  const choosing = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Open your own model" }).focus();
  await page.keyboard.press("Enter");
  await (await choosing).setFiles(folder);
  const name = folder.split("/").at(-1);
  await page
    .getByText(`Model: ${name},`)
    .or(page.getByText(`“${name}”`))
    .waitFor();
}

import { execFileSync } from "node:child_process";
import puppeteer from "puppeteer-core";

/**
 * Starts the Firefox on PATH, or the one that FIREFOX names, and drives it over WebDriver BiDi.
 * Playwright needs commands that Firefox ESR lacks, so this is Puppeteer under Playwright's names.
 */
export async function launchFirefox() {
  const command = process.env.FIREFOX || "firefox-esr";
  const found = execFileSync("sh", ["-c", 'command -v "$0"', command], { encoding: "utf8" });
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: found.trim() });
  return { newContext: () => browser.createBrowserContext(), close: () => browser.close() };
}

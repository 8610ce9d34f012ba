import puppeteer from "puppeteer-core";
import { onPath } from "./chromium.js";

/**
 * Starts the Firefox on PATH, or the one that FIREFOX names, and drives it over WebDriver BiDi.
 * Playwright needs commands that Firefox ESR lacks, so this is Puppeteer under Playwright's names.
 */
export async function launchFirefox() {
  const executablePath = onPath(process.env.FIREFOX || "firefox-esr");
  const browser = await puppeteer.launch({ browser: "firefox", executablePath });
  return { newContext: () => browser.createBrowserContext(), close: () => browser.close() };
}

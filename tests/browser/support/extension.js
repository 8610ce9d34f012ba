// The extension, installed in a real browser, with the browser's own button and settings.

/* global chrome */

import puppeteer from "puppeteer-core";
import { ONLY_THIS_MACHINE, onPath } from "./chromium.js";
import { inProject } from "./project.js";

const FIREFOX_ID = "definienda@definienda.invalid";

export async function installInChromium() {
  const browser = await puppeteer.launch({
    executablePath: onPath(process.env.CHROMIUM || "chromium"),
    pipe: true,
    enableExtensions: true,
    args: [ONLY_THIS_MACHINE, "--disable-gpu", ...(process.getuid() ? [] : ["--no-sandbox"])],
  });
  const id = await browser.installExtension(inProject("target/extension/chrome"));
  // A click before its script has run would be lost.
  const background = await browser.waitForTarget((target) => target.type() === "service_worker");
  const worker = await background.worker();
  const isListening = async () =>
    !!globalThis.chrome?.action?.onClicked.hasListeners() &&
    !!(await chrome.runtime.getPlatformInfo());
  while (!(await worker.evaluate(isListening)));
  // Under a debugger, the browser would not stop and start it as it does for a user.
  await worker.client.detach();
  const extension = (await browser.extensions()).get(id);
  const session = await browser.target().createCDPSession();
  return {
    browser,
    async press(page) {
      await page.bringToFront();
      await extension.triggerAction(page);
    },
    async grant(pattern) {
      const settings = await browser.newPage();
      await settings.goto("chrome://extensions");
      await settings.evaluate(
        (...own) => chrome.developerPrivate.addHostPermission(...own),
        id,
        pattern,
      );
      // What the settings allow, the extension gets without a prompt.
      await settings.goto(`chrome-extension://${id}/reader.html`);
      await settings.evaluate((own) => chrome.permissions.request({ origins: [own] }), pattern);
      await settings.close();
    },
    async workers() {
      const { targetInfos } = await session.send("Target.getTargets");
      return targetInfos.filter(({ type }) => type === "worker").map(({ url }) => url);
    },
  };
}

export async function installInFirefox() {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: onPath(process.env.FIREFOX || "firefox-esr"),
    args: ["--remote-allow-system-access"],
    extraPrefsFirefox: {
      "network.dns.forceResolve": "127.0.0.1",
      "extensions.webextOptionalPermissionPrompts": false,
    },
  });
  await browser.installExtension(inProject("target/extension/firefox.zip"));
  const send = async (method, parameters) =>
    (await browser.connection.send(method, parameters)).result;
  const { contexts } = await send("browsingContext.getTree", { "moz:scope": "chrome" });
  /** Runs code in the browser's own window. */
  const inWindow = async (code) => {
    const expression = `(async (extension) => JSON.stringify(await (${code})))(WebExtensionPolicy.getByID("${FIREFOX_ID}").extension)`;
    const target = { context: contexts[0].context };
    const { result, exceptionDetails } = await send("script.evaluate", {
      expression,
      target,
      awaitPromise: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.text);
    return result.value && JSON.parse(result.value);
  };
  const module = (name) =>
    `ChromeUtils.importESModule("resource://gre/modules/${name}.sys.mjs").${name}`;
  return {
    browser,
    endBackground: () =>
      inWindow("extension.terminateBackground({ disableResetIdleForTest: true })"),
    async press(page) {
      await page.bringToFront();
      await inWindow(
        `${module("ExtensionParent")}.apiManager.global.browserActionFor(extension).triggerAction(window)`,
      );
    },
    grant: (pattern) =>
      inWindow(
        `${module("ExtensionPermissions")}.add(extension.id, { permissions: [], origins: ["${pattern}"] }, extension)`,
      ),
  };
}

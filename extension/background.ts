// The button and its menu. In Chrome this is a service worker, which can't run the model.

import { answer } from "./messages.js";
import { keepOn, registerSites, stopKeepingOn } from "./sites.js";

const MENU = {
  keep: "Keep on for this site",
  stop: "Stop keeping on for this site",
  open: "Open a document…",
};

/** Chrome may tell of a click before the page has heard that the click lets a script in. */
const [RETRIES, RETRY_MS] = [10, 200];

/** Firefox has none, and runs the host in this same page. */
const { offscreen } = chrome as Partial<typeof chrome>;
let waking: Promise<unknown> = Promise.resolve();

chrome.action.onClicked.addListener((tab) => void press(tab, "toggle"));

chrome.contextMenus.onClicked.addListener(({ menuItemId }, tab) => {
  if (menuItemId === "open" || !tab?.url?.startsWith("http")) void openReader(tab);
  else if (menuItemId === "stop") void stopKeepingOn(tab.url);
  else void keepOn(tab.url).then((isGranted) => (isGranted ? press(tab, "on") : undefined));
});

chrome.runtime.onInstalled.addListener(() => {
  void chrome.contextMenus.removeAll().then(() => {
    for (const [id, title] of Object.entries(MENU))
      chrome.contextMenus.create({ id, title, contexts: ["action"] });
  });
  registerSites();
});
chrome.permissions.onAdded.addListener(registerSites);
chrome.permissions.onRemoved.addListener(registerSites);

answer("wake", async () => {
  // In turn, since a second document would be refused.
  await (waking = waking.then(wake, wake));
  return null;
});

answer("badge", async (isOn, { tab }) => {
  if (tab) await chrome.action.setBadgeText({ tabId: tab.id, text: isOn ? "on" : "" });
  return null;
});

async function wake(): Promise<void> {
  if (!offscreen || (await offscreen.hasDocument())) return;
  const justification = "The model runs in a worker, which a service worker can't start.";
  await offscreen.createDocument({ url: "host.html", reasons: ["WORKERS"], justification });
}

/** No script runs in a browser's own PDF viewer, so a PDF goes to the reader. */
async function press(tab: chrome.tabs.Tab, wish: "toggle" | "on"): Promise<void> {
  const target = { tabId: tab.id ?? -1 };
  const func = (wish: "toggle" | "on") => {
    if (document.contentType === "application/pdf") return "pdf";
    globalThis.definiendaWish = wish;
    globalThis.definiendaSwitch?.();
    return globalThis.definiendaSwitch ? "switched" : "new";
  };
  const probeIn = (tries: number): Promise<{ result?: unknown }[]> =>
    chrome.scripting.executeScript({ target, func, args: [wish] }).catch(async () => {
      if (tries === 0) return [];
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      return probeIn(tries - 1);
    });
  const [probe] = await probeIn(offscreen && tab.url?.startsWith("http") ? RETRIES : 0);
  if (probe?.result === "new") {
    await chrome.scripting.insertCSS({ target, files: ["content.css"] });
    await chrome.scripting.executeScript({ target, files: ["content.js"] });
  } else if (probe?.result !== "switched") {
    await openReader(tab, /^(https?|file):/.test(tab.url ?? "") ? tab.url : undefined);
  }
}

async function openReader(beside?: chrome.tabs.Tab, file?: string): Promise<void> {
  const url = new URL(chrome.runtime.getURL("reader.html"));
  if (file) url.searchParams.set("file", file);
  await chrome.tabs.create({ url: url.href, index: beside && beside.index + 1 });
}

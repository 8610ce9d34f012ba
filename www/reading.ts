// One reading of the text box by the model, from its start to its result or failure.

import { currentDraft } from "./editor.js";
import { find, type Findings } from "./findings.js";
import { getModel, isLoaded, lastTagger, ownModelName } from "./models.js";
import { markOutOfDate, showResult, showSoFar } from "./result.js";
import { hideFailure, showFailure, showReading, showReady } from "./status.js";
import { syntaxOf } from "./syntax.js";

/** A quicker reading shows no progress, and a longer one is drawn at most this often. */
const REFRESH_MS = 300;

let latest = new AbortController();

/** Ends the reading that is under way, for a text that has changed. */
export function cancel(): void {
  latest.abort();
  markOutOfDate();
}

/**
 * Brings the page up to date with the text box, unless a newer call comes first. After a keystroke
 * the last result stays for a moment, or it would flicker.
 */
export async function read(isKeystroke = false): Promise<void> {
  latest.abort();
  const { signal } = (latest = new AbortController());
  const draft = currentDraft();
  hideFailure();
  if (!isKeystroke || !isLoaded()) showSoFar(draft);
  markOutOfDate();

  let timer: number | undefined;
  try {
    const model = await getModel();
    signal.throwIfAborted();
    if (draft.text.trim() === "") {
      showResult({ text: "", emphasis: [] });
      showReady(model.device);
      return;
    }

    const started = performance.now();
    let news: { share: number; soFar?: () => Findings } | undefined = { share: 0 };
    const refresh = () => {
      if (signal.aborted) return;
      const before = performance.now();
      if (news) {
        showReading(news.share);
        showSoFar(draft, news.soFar?.());
      }
      news = undefined;
      // Drawing a whole book takes long, and must leave the page time to respond.
      timer = setTimeout(refresh, REFRESH_MS + 10 * (performance.now() - before));
    };
    timer = setTimeout(refresh, REFRESH_MS);
    const findings = await find(draft, syntaxOf(draft.text), model, {
      tagger: lastTagger(),
      signal,
      onProgress: (share, soFar) => (news = { share, soFar }),
    });
    // An answer that was already on its way must not be shown for a newer text.
    signal.throwIfAborted();
    showReady(model.device, performance.now() - started);
    showResult(draft, findings);
  } catch (error) {
    if (signal.aborted) return;
    showResult(draft);
    showFailure(error, isLoaded() ? undefined : ownModelName());
  } finally {
    clearTimeout(timer);
  }
}

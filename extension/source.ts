// What stands for the widget's live.js: terms from the host's model, while the extension is on.

import type { Glossary } from "../pkg/src/widget/glossary.js";
import { addHighlight } from "../pkg/src/widget/highlights.js";
import { LiveSource } from "../pkg/src/widget/live.js";
import { rangeOf } from "../pkg/src/widget/passages.js";
import type { Source } from "../pkg/src/widget/source.js";
import { remoteManifest, remoteTag } from "./remote.js";

export const state = { isOn: true, wasAsked: false };

export async function openSource(_options: unknown, glossary: Glossary): Promise<Source> {
  const tell = () => {
    glossary.wasAsked ||= state.wasAsked;
    state.wasAsked = false;
    glossary.report("Reading…");
  };
  tell();
  // It has no history, since that would lie in the site's storage, where the site could read it.
  const live = new LiveSource({
    fingerprint: "",
    manifest: await remoteManifest(),
    load: () => Promise.resolve({ tagForGlossary: remoteTag }),
    onFound: (place) => {
      if (state.isOn) addHighlight("term", rangeOf(place));
    },
  });
  return {
    async find(...page) {
      glossary.wasAsked &&= state.isOn;
      if (!state.isOn) return { here: [], elsewhere: [] };
      tell();
      // The host goes to rest when a hidden tab keeps it waiting.
      return live.find(...page).catch(() => live.find(...page));
    },
    dispose: live.dispose.bind(live),
  };
}

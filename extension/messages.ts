// What the extension's parts say to each other. No page can send these, and none holds an address.

import { messageOf } from "../pkg/src/errors.js";
import type { Passage } from "../pkg/src/passages.js";
import type { Span } from "../pkg/src/types.js";

interface Calls {
  /** To the background: start the host, if it is not running. */
  wake: [undefined, null];
  /** To the background: the widget is on, or off, in the sender's tab. */
  badge: [boolean, null];
  /** To the host. */
  manifest: [undefined, string];
  tag: [Passage[], Span[][]];
}

type Answer<Name extends keyof Calls> = { result: Calls[Name][1] } | { error: string };

export async function call<Name extends keyof Calls>(
  name: Name,
  argument?: Calls[Name][0],
): Promise<Calls[Name][1]> {
  const answer = await chrome.runtime.sendMessage<unknown, Answer<Name> | undefined>({
    name,
    argument,
  });
  if (answer && "result" in answer) return answer.result;
  throw new Error(answer?.error ?? "the extension's model has stopped");
}

export function answer<Name extends keyof Calls>(
  name: Name,
  work: (argument: Calls[Name][0], sender: chrome.runtime.MessageSender) => Promise<Calls[Name][1]>,
): void {
  chrome.runtime.onMessage.addListener(
    (
      message: { name: string; argument: Calls[Name][0] },
      sender,
      respond: (answer: Answer<Name>) => void,
    ) => {
      if (message.name !== name) return false;
      work(message.argument, sender).then(
        (result) => {
          respond({ result });
        },
        (error: unknown) => {
          respond({ error: messageOf(error) });
        },
      );
      return true;
    },
  );
}

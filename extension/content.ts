// The script in a page: the widget, which the button turns on and off.

import { announce } from "../pkg/src/widget/failure.js";
import { Widget } from "../pkg/src/widget/widget.js";
import { call } from "./messages.js";
import { state } from "./source.js";

// The page's own scripts see neither.
declare global {
  /** What the user has last asked for, unless the script runs because it is kept on here. */
  var definiendaWish: "toggle" | "on" | undefined;
  var definiendaSwitch: (() => void) | undefined;
}

// A site that has the widget already would have each card twice.
const hasOwn = () => !!document.querySelector("definienda-ui, a.definienda-use");

if (!globalThis.definiendaSwitch && !hasOwn()) {
  const widget = new Widget({ read: () => undefined });
  const show = () => {
    state.wasAsked = state.isOn && !!globalThis.definiendaWish;
    call("badge", state.isOn).catch(announce);
  };
  globalThis.definiendaSwitch = () => {
    state.isOn = globalThis.definiendaWish === "on" || !state.isOn;
    show();
    widget.refresh();
  };
  show();
  widget.run().catch(announce);
}

// live.js: the part of the widget that a page with `data-terms` never needs.

export { LiveSource } from "./live.js";
export { Loader } from "./loader.js";

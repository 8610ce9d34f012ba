// The parts of reader.html.

import { find } from "../dom.js";

export const page = {
  name: find("name", HTMLElement),
  open: find("open", HTMLButtonElement),
  back: find("back", HTMLButtonElement),
  pdfTools: find("pdf-tools", HTMLElement),
  pageNumber: find("page-number", HTMLInputElement),
  pageCount: find("page-count", HTMLElement),
  zoomOut: find("zoom-out", HTMLButtonElement),
  zoomIn: find("zoom-in", HTMLButtonElement),
  search: find("search", HTMLInputElement),
  matches: find("matches", HTMLElement),
  toggle: find("toggle", HTMLButtonElement),
  failure: find("failure", HTMLElement),
  retry: find("retry", HTMLButtonElement),
  status: find("status", HTMLElement),
  progress: find("progress", HTMLProgressElement),
  stage: find("stage", HTMLElement),
  welcome: find("welcome", HTMLElement),
  file: find("file", HTMLInputElement),
  side: find("side", HTMLElement),
  save: find("save", HTMLButtonElement),
  saveFormat: find("save-format", HTMLSelectElement),
};

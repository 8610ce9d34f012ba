function find<T extends HTMLElement>(id: string, type: new () => T): T {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new Error(`index.html has no ${type.name} with the id "${id}"`);
}

/** The parts of index.html that change. */
export const page = {
  examples: find("examples", HTMLElement),
  modelName: find("model-name", HTMLElement),
  modelFolder: find("model-folder", HTMLInputElement),
  openModel: find("open-model", HTMLButtonElement),
  useDefault: find("use-default", HTMLButtonElement),
  useLight: find("use-light", HTMLButtonElement),
  text: find("text", HTMLTextAreaElement),
  syntax: find("syntax", HTMLSelectElement),
  clear: find("clear", HTMLButtonElement),
  undo: find("undo", HTMLButtonElement),
  device: find("device", HTMLElement),
  time: find("time", HTMLElement),
  loading: find("loading", HTMLElement),
  loadingLabel: find("loading-label", HTMLLabelElement),
  progress: find("progress", HTMLProgressElement),
  failure: find("failure", HTMLElement),
  failureMessage: find("failure-message", HTMLElement),
  retry: find("retry", HTMLButtonElement),
  useCpu: find("use-cpu", HTMLAnchorElement),
  openAnother: find("open-another", HTMLButtonElement),
  backToDefault: find("back-to-default", HTMLButtonElement),
  resultPane: find("result-pane", HTMLElement),
  result: find("result", HTMLElement),
  summary: find("summary", HTMLElement),
  copy: find("copy", HTMLButtonElement),
  copyStatus: find("copy-status", HTMLElement),
  saving: find("saving", HTMLElement),
  save: find("save", HTMLButtonElement),
  saveFormat: find("save-format", HTMLSelectElement),
  arcs: find("arcs", HTMLElement),
  terms: find("terms", HTMLUListElement),
  abbreviations: find("abbreviations", HTMLUListElement),
  symbols: find("symbols", HTMLUListElement),
  near: find("near", HTMLElement),
  nearMisses: find("near-misses", HTMLUListElement),
  benchmark: find("benchmark", HTMLButtonElement),
  benchmarkStatus: find("benchmark-status", HTMLElement),
  figures: find("figures", HTMLTableElement),
  copyFigures: find("copy-figures", HTMLButtonElement),
};

/** A new element that holds `text` as text, whatever markup it looks like. */
export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  text = "",
  className = "",
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.textContent = text;
  if (className) element.className = className;
  return element;
}

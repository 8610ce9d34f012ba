import { copyFigures, toggleBenchmark } from "./benchmark.js";
import { create, page } from "./elements.js";
import { EXAMPLES } from "./examples.js";
import { find } from "./findings.js";
import { chooseModel, device, getModel, isLoaded, lastTagger, shippedButtons } from "./models.js";
import { copyTerms, markOutOfDate, showResult } from "./result.js";
import { hideFailure, showFailure, showReady } from "./status.js";
import { syntaxOf } from "./syntax.js";

let latest = new AbortController();

/** Brings the page up to date with the text box, unless a newer call comes first. */
async function update(): Promise<void> {
  latest.abort();
  const { signal } = (latest = new AbortController());
  const text = page.text.value;
  for (const { button, example } of exampleButtons) {
    button.setAttribute("aria-pressed", String(example.text === text));
  }
  hideFailure();
  if (!isLoaded()) showResult(text);
  markOutOfDate();

  try {
    const model = await getModel();
    signal.throwIfAborted();
    if (text.trim() === "") {
      showResult("");
      showReady(model.device);
      return;
    }
    const started = performance.now();
    const findings = await find(text, syntaxOf(text), model, lastTagger(), signal);
    // An answer that was already on its way must not be shown for a newer text.
    signal.throwIfAborted();
    showReady(model.device, performance.now() - started);
    showResult(text, findings);
  } catch (error) {
    if (signal.aborted) return;
    showResult(text);
    showFailure(error);
  }
}

function setText(text: string): void {
  page.text.value = text;
  void update();
}

const exampleButtons = EXAMPLES.map((example) => {
  const button = create("button", example.name);
  button.addEventListener("click", () => {
    setText(example.text);
  });
  page.examples.append(button);
  return { button, example };
});

page.clear.addEventListener("click", () => {
  setText("");
  page.text.focus();
});
page.openModel.addEventListener("click", () => {
  page.modelFolder.click();
});
page.modelFolder.addEventListener("change", () => {
  chooseModel(Array.from(page.modelFolder.files ?? []));
  // Or choosing the same folder again, after more training, would be no change.
  page.modelFolder.value = "";
  void update();
});
for (const [name, button] of shippedButtons) {
  button.addEventListener("click", () => {
    chooseModel(name);
    void update();
  });
}
page.text.addEventListener("input", () => void update());
page.syntax.addEventListener("change", () => void update());
page.retry.addEventListener("click", () => void update());
page.copy.addEventListener("click", () => void copyTerms());
page.benchmark.addEventListener("click", () => void toggleBenchmark(device));
page.copyFigures.addEventListener("click", () => void copyFigures());

// The box may already hold text: typed before this script ran, or restored by the browser.
void update();

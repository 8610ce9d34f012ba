import { copyFigures, toggleBenchmark } from "./benchmark.js";
import { replaceText, watchEditor } from "./editor.js";
import { create } from "./dom.js";
import { page } from "./elements.js";
import { EXAMPLES } from "./examples.js";
import { keepOffline } from "./keep-offline.js";
import { chooseModel, shippedButtons } from "./models.js";
import { cancel, read } from "./reading.js";
import { bringResultIntoView, copyTerms } from "./result.js";
import { save } from "./saving.js";

const exampleButtons = EXAMPLES.map((example) => {
  const button = page.examples.appendChild(create("button", example.name));
  button.addEventListener("click", () => {
    replaceText(example.text);
    update();
    bringResultIntoView();
  });
  return { button, example };
});

function update(isKeystroke = false): void {
  for (const { button, example } of exampleButtons) {
    button.setAttribute("aria-pressed", String(example.text === page.text.value));
  }
  void read(isKeystroke);
}

let pendingEdit: number | undefined;
watchEditor((isKeystroke) => {
  // Text that is dictated or inserted by a script comes as one event for each line.
  cancel();
  clearTimeout(pendingEdit);
  const show = () => {
    update(isKeystroke);
    if (!isKeystroke) bringResultIntoView();
  };
  const isFirst = pendingEdit === undefined;
  if (isFirst) show();
  pendingEdit = setTimeout(() => {
    pendingEdit = undefined;
    if (!isFirst) show();
  });
});
page.clear.addEventListener("click", () => {
  replaceText("");
  update();
  page.text.focus();
});
for (const button of [page.openModel, page.openAnother]) {
  button.addEventListener("click", () => {
    page.modelFolder.click();
  });
}
page.modelFolder.addEventListener("change", () => {
  chooseModel(Array.from(page.modelFolder.files ?? []));
  // Or choosing the same folder again, after more training, would be no change.
  page.modelFolder.value = "";
  update();
});
for (const [name, button] of [...shippedButtons, ["default", page.backToDefault] as const]) {
  button.addEventListener("click", () => {
    chooseModel(name);
    update();
  });
}
page.syntax.addEventListener("change", () => void read());
page.retry.addEventListener("click", () => void read());
page.copy.addEventListener("click", () => void copyTerms());
page.save.addEventListener("click", () => void save());
page.benchmark.addEventListener("click", () => void toggleBenchmark());
page.copyFigures.addEventListener("click", () => void copyFigures());

// The box may already hold text: typed before this script ran, or restored by the browser.
update();

keepOffline();

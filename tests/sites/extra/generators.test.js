// The recipes that `make test-generators` covers.

import { describeRecipe, flat, nested } from "../recipe.js";

const GENERATORS = [
  {
    name: "Quarto",
    folder: "quarto",
    address: flat,
    formula: ".katex",
    // Some of its own scripts are modules, which no page on file:// may load.
    fileErrors: [/site_libs\/quarto-html\//],
    darken: (page) => page.getByTitle("Toggle dark mode").click(),
  },
  {
    name: "Starlight",
    folder: "starlight",
    address: nested,
    // Its own addresses start at the host's root.
    needsHost: true,
    formula: ".katex",
    darken: (page) => page.getByLabel("Select theme").first().selectOption("dark"),
  },
  {
    name: "VitePress",
    folder: "vitepress",
    address: flat,
    formula: "mjx-container",
    hydrates: true,
    next: ".pager-link.next",
    darken: (page) => page.getByRole("switch").first().click(),
  },
];

GENERATORS.forEach(describeRecipe);

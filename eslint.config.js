import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores([".tools", "assets", "dist", "pkg/dist", "target", "tests/fixtures"]),
  js.configs.recommended,
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.strictTypeChecked, typescript.configs.stylisticTypeChecked],
    languageOptions: {
      parserOptions: {
        project: [
          "tsconfig.json",
          "bench/tsconfig.json",
          "extension/tsconfig.json",
          "pkg/src/node/tsconfig.json",
        ],
      },
    },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  {
    // Tests run in Node and hand functions to the browser.
    files: ["**/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  {
    // What tests/browser/support leaves in the page.
    files: ["tests/browser/**"],
    languageOptions: {
      globals: { definienda: false, failureOf: false, model: false, seen: false },
    },
  },
);

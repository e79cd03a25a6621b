import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig({ ignores: ["out", "*.js", "test/fixtures"] }, js.configs.recommended, {
  extends: [typescript.configs.strictTypeChecked],
  languageOptions: { parserOptions: { project: ["src/*/tsconfig.json", "test/tsconfig.json"] } },
  rules: {
    "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    "@typescript-eslint/no-floating-promises": [
      "error",
      { allowForKnownSafeCalls: [{ from: "package", package: "node:test", name: "test" }] },
    ],
    "no-restricted-properties": [
      "error",
      ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
        property,
        message: "The debuggee's text must stay text.",
      })),
    ],
  },
});

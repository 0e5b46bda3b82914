import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["vendor/", "test-results/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector: "Identifier[name=/^(innerHTML|insertAdjacentHTML|dangerouslySetInnerHTML)$/]",
          message: "Players' text must stay text: build nodes, not markup.",
        },
      ],
    },
  },
  {
    files: ["tests/**", "*.config.js"],
    languageOptions: { globals: globals.node },
    rules: {
      // Playwright requires `{}` of a fixture that depends on no other.
      "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }],
    },
  },
];

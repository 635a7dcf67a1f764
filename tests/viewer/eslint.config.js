// Paths are from the repository's root.

import js from "@eslint/js";
import globals from "globals";

const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML", "srcdoc"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...markupSinks.map((property) => ({ property, message: "Text from a log must stay text: use `h`." })),
      ],
    },
  },
  {
    files: ["**/web/{kit,brain,map}/**"],
    rules: {
      "no-restricted-imports": [
        "error",
        {
          patterns: [
            { regex: "^\\.\\./(?!kit/)", message: "These parts serve any page, so they use only the kit." },
          ],
        },
      ],
    },
  },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];

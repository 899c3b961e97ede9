// Lints the browser tests and the few scripts that pages load. Run from the repository's root.

import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["end2end/test-results"] },
  js.configs.recommended,
  { files: ["frontend/static/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["end2end/stand-ins/*.js"], languageOptions: { globals: globals.node } },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  },
);

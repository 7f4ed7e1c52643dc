import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["**/dist/", "**/target/", ".build/", "**/openapi.d.ts"] },
  js.configs.recommended,
  typescript.configs.strict,
  // Prettier wraps code, and this also catches long comments and strings.
  { rules: { "max-len": ["error", 140] } },
  {
    files: ["meta-node/console/web/**/*.{ts,tsx}"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "no-nested-ternary": "error",
      // The runner awaits the tests itself.
      "@typescript-eslint/no-floating-promises": [
        "error",
        { allowForKnownSafeCalls: [{ from: "package", package: "node:test", name: "test" }] },
      ],
    },
  },
);

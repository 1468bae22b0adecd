import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig({
    files: ["src/**/*.ts", "build.ts"],
    extends: [js.configs.recommended, typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
        "no-undef": "off", // tsc knows the browser's names
        "curly": "error",
        "eqeqeq": "error",
        "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map(
            (property) => ({ property, message: "Users' text must stay text: use dom.ts." }))],
    },
});

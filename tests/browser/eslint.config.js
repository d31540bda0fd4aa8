// For the page's scripts, which share one scope, and for the tests, which are modules.
import js from "@eslint/js";
import globals from "globals";

export default [
    js.configs.recommended,
    {
        files: ["templates/*.js"],
        languageOptions: { sourceType: "script", globals: globals.browser },
    },
    {
        files: ["collectors/*.cjs"],
        languageOptions: { globals: globals.node },
    },
    {
        files: ["tests/**/*.js"],
        languageOptions: { globals: { ...globals.node, ...globals.browser } },
    },
];

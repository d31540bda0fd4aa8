#!/bin/sh
# Checks the format of all JavaScript and CSS, lints the JavaScript, and checks the types of the
# page's scripts and of Node's collector. With --write, formats them first.
set -eu
cd "$(dirname "$0")/.."
tools/node-modules.sh tests/browser
PATH=$PWD/tests/browser/node_modules/.bin:$PATH

prettier --tab-width 4 --print-width 100 --log-level warn "${1:---check}" templates/*.js templates/*.css collectors/*.cjs tests/*/*.js tests/bench/*/*.js
eslint --config tests/browser/eslint.config.js --max-warnings 0 templates/*.js collectors/*.cjs tests/*/*.js tests/bench/*/*.js
tsc --noEmit --allowJs --checkJs --strict --target es2022 --lib es2022,dom,dom.iterable templates/*.js
tsc --noEmit --allowJs --checkJs --strict --target es2022 --module node16 --typeRoots tests/browser/node_modules/@types collectors/*.cjs

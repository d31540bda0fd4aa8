#!/bin/sh
# Tests `profsum mcp` with the protocol's official client, which it installs if need be.
#
#   tests/mcp/run.sh PROFSUM
set -eu

PROFSUM=$(realpath "$1")
export PROFSUM
cd "$(dirname "$0")"

command -v npm >/dev/null || ../../tools/deps.sh nodejs npm
if ! cmp -s package-lock.json node_modules/.installed; then
    npm ci --ignore-scripts --no-audit --no-fund --no-update-notifier --loglevel=error
    cp package-lock.json node_modules/.installed
fi
node --test client.test.js

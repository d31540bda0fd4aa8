#!/bin/sh
# Tests `profsum mcp` with the protocol's official client, which it installs if need be.
#
#   tests/mcp/run.sh PROFSUM
set -eu

PROFSUM=$(realpath "$1")
export PROFSUM
cd "$(dirname "$0")"

../../tools/node-modules.sh .
node --test client.test.js

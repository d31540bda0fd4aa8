#!/bin/sh
# Installs the npm packages that the lock file in the directory $1 names, unless they are there.
set -eu

command -v npm >/dev/null || "$(dirname "$0")/deps.sh" nodejs npm
cd "$1"
cmp -s package-lock.json node_modules/.installed && exit
npm ci --ignore-scripts --no-audit --no-fund --no-update-notifier --loglevel=error
cp package-lock.json node_modules/.installed

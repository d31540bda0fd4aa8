#!/bin/sh
# Usage: bench.sh NAME=DIRECTORY...
# Builds the server in each source tree, and captures them in turns into captures/NAME.
# The recipes expect this script and capture.sh in bench/. Change the commands to yours.
# capture.sh needs profsum on PATH.
set -eu
url=http://127.0.0.1:8080

for tree; do
    shift
    make -C "${tree#*=}" CFLAGS='-O2 -g -fno-omit-frame-pointer'
    set -- "$@" --arm "$tree/server 8080" --commit "${tree%%=*}=$(git -C "${tree#*=}" rev-parse HEAD)"
done

exec "$(dirname "$0")/capture.sh" "$@" --runs 6 --out captures \
    --ready "curl -fs $url/health" \
    --warmup "wrk -d2s $url${REQUEST_PATH:-/}" \
    --load "wrk -d10s --latency $url${REQUEST_PATH:-/}"

#!/bin/sh
# Writes a large made-up profile of each kind, and 102 arms of `perf report` text under arms/.
#
#   tests/bench/inputs.sh DIRECTORY
set -eu
inputs=$1
# shellcheck source=tests/bench/measure.sh
. "$(dirname "$0")/measure.sh"

mkdir -p "$inputs"
generate perf-script 100000 50000 10000 | gzip >"$inputs/perf-script.gz"
generate firefox 1000000 1000000 20000 | gzip >"$inputs/firefox.gz"
generate igprof 0 1000000 20000 | gzip >"$inputs/igprof.gz"
generate callgrind 5000000 200000 20000 | gzip >"$inputs/callgrind.gz"
generate heap 100000 50000 10000 | gzip >"$inputs/heap.gz"
rm -rf "$inputs/arms"
copy_arms "$inputs/arms"

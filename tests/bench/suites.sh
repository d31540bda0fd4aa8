#!/bin/sh
# Checks that two `go test -bench` files of 1,000 scenarios and 10 repeats are compared in under a
# second of CPU time, and that ten times the scenarios take about ten times as long, in 300 MiB.
#
#   tests/bench/suites.sh PROFSUM
set -eu
profsum=$1
# shellcheck source=tests/bench/measure.sh
. "$(dirname "$0")/measure.sh"

# suite SCENARIOS SEED
suite() {
    awk -v scenarios="$1" -v seed="$2" 'BEGIN {
        srand(seed)
        for (i = 1; i <= scenarios; i++)
            for (repeat = 0; repeat < 10; repeat++)
                printf "BenchmarkCase/n=%d-8 \t1000\t%.1f ns/op\t64 B/op\t2 allocs/op\n", i, 1000 + i + 50 * rand()
    }'
}

# compare SCENARIOS: prints the milliseconds of CPU time and the peak MiB, as the median of five.
compare() {
    suite "$1" 1 >"$scratch/old.txt"
    suite "$1" 2 >"$scratch/new.txt"
    : >"$scratch/times"
    for _ in 1 2 3 4 5; do
        /usr/bin/time -f '%U %S %M' -a -o "$scratch/times" "$profsum" "$scratch/old.txt" "$scratch/new.txt" \
            --gate 'wall_us_per_req <= +20% vs baseline' >/dev/null || return
    done
    awk '{ printf "%.0f %.0f\n", 1000 * ($1 + $2), $3 / 1024 }' "$scratch/times" | sort -n | sed -n 3p
}

small=$(compare 1000)
large=$(compare 10000)
growth=$(ratio "$large" "$small")
echo '| From, to | CPU ms | CPU ms | Ratio | MiB | MiB |'
echo '|---|---:|---:|---:|---:|---:|'
echo "| 1,000 to 10,000 scenarios of 10 repeats | ${small% *} | ${large% *} | $growth | ${small#* } | ${large#* } |"
if [ "${small% *}" -ge 1000 ] || [ "${growth%.*}" -ge 15 ] || [ "${large#* }" -gt 300 ]; then
    echo 'bench: a suite takes more time or memory than it should' >&2
    exit 1
fi

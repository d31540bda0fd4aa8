#!/bin/sh
# Records a program with perf, and times `profsum top` on perf.data against perf's own readers.
#
#   tests/bench/perf_data.sh PROFSUM
set -eu

profsum=$1
# shellcheck source=tests/bench/measure.sh
. "$(dirname "$0")/measure.sh"
data=$scratch/perf.data

if ! perf record -q -N -e cpu-clock -o "$data" true 2>/dev/null; then
    echo "perf.data: skipped, since perf cannot record here"
    exit 0
fi
cc -O2 -g -fno-omit-frame-pointer -o "$scratch/load" "$bench/perf_data_load.c"

# timed COMMAND...: prints its seconds, its CPU seconds and its peak MiB, in the median of seven runs.
timed() {
    for _ in 1 2 3 4 5 6 7; do
        /usr/bin/time -f '%e %U %S %M' -o "$scratch/time" "$@" >/dev/null 2>&1 || return
        awk '{ printf "%.2f %.2f %d\n", $1, $2 + $3, $4 / 1024 }' "$scratch/time"
    done >"$scratch/times"
    sort -n -k 2 "$scratch/times" | sed -n 4p
}

# rival FACTOR COMMAND...: its row, which fails unless it takes FACTOR times profsum's CPU time.
rival() {
    factor=$1
    shift
    theirs=$(timed "$@" -i "$data")
    echo "$theirs $ours" | awk -v name="$*" -v factor="$factor" '{
        printf "| | | %s | %s | %s | %s | %.1f |\n", name, $1, $2, $3, $2 / $5
        exit $2 < factor * $5
    }' || status=1
}

status=0
echo '| Stacks | Samples | Command | Seconds | CPU seconds | Peak MiB | CPU against profsum |'
echo '|---|---:|---|---:|---:|---:|---:|'
for plan in fp:6 dwarf,2048:4; do
    stacks=${plan%:*}
    rm "$data"
    perf record -q -N -e cpu-clock -F 20000 --call-graph "$stacks" -o "$data" "$scratch/load" "${plan#*:}"
    samples=$("$profsum" top "$data" --metric samples --format json | jq .total)
    ours=$(timed "$profsum" top "$data")
    echo "| $stacks | $samples | profsum top | $(echo "$ours" | sed 's/ / | /g') | |"
    [ "$samples" -ge 50000 ] && [ "${ours##* }" -lt 200 ] || status=1
    # --no-inline spares perf its calls of addr2line.
    rival 3 perf report --stdio --no-inline
    rival 5 perf script --no-inline
done
[ $status = 0 ] || echo 'bench: perf.data misses its targets' >&2
exit $status

#!/bin/sh
# Checks that ten times the input takes about ten times as long at most, and that memory follows the
# number of distinct stacks and not the size of the file.
#
#   tests/bench/growth.sh PROFSUM
set -eu
profsum=$1
# shellcheck source=tests/bench/measure.sh
. "$(dirname "$0")/measure.sh"
status=0

# report SAMPLES FUNCTIONS ARMS RUNS RULES: measures a report of that size.
report() {
    rm -rf "$scratch/root"
    generate perf-script "$1" $(($2 * 2)) "$2" >"$scratch/perf.txt"
    echo 'requests=1000 cpu_s=1' >"$scratch/capture.txt"
    for arm in $(seq "$3"); do
        for run in $(seq "$4"); do
            mkdir -p "$scratch/root/$arm/$run"
            ln "$scratch/perf.txt" "$scratch/capture.txt" "$scratch/root/$arm/$run"
        done
    done
    seq "$5" | sed 's|.*|bucket "B&"\n  when symbol /step_&\\d\\(/|' >"$scratch/rules"
    measure "$profsum" "$scratch/root" --rules "$scratch/rules" --baseline 1
}

# many_runs COUNT: measures a report on two arms of that many small runs, whose files are of one size.
many_runs() {
    for arm in baseline candidate; do
        seq -f "$scratch/$1/$arm/run-%.0f" "$1" | xargs mkdir -p
        for run in $(seq "$1"); do
            echo "requests=1 cpu_s=1.$((10000 + run))" >"$scratch/$1/$arm/run-$run/capture.txt"
            printf 'main;parse %d\nmain;write %d\n' $((100 + run % 17)) $((200 + run % 13)) >"$scratch/$1/$arm/run-$run/cpu.folded"
        done
    done
    measure "$profsum" "$scratch/$1" --gate 'cpu_us_per_req <= +5% vs baseline'
}

# row WHAT SMALL LARGE
row() {
    growth=$(ratio "$3" "$2")
    echo "| $1 | ${2% *} | ${3% *} | $growth | ${2#* } | ${3#* } |"
    [ "${growth%.*}" -lt 13 ] || status=1
}

echo '| From, to | Small, ms | Large, ms | Large / small | Small, MiB | Large, MiB |'
echo '|---|---:|---:|---:|---:|---:|'
row '20,000 to 200,000 samples' "$(report 20000 2000 1 1 20)" "$(report 200000 2000 1 1 20)"
row '10,000 to 100,000 functions' "$(report 200000 10000 1 1 20)" "$(report 200000 100000 1 1 20)"
row '10 to 100 arms' "$(report 2000 2000 10 1 20)" "$(report 2000 2000 100 1 20)"
row '5 to 50 runs of two arms' "$(report 2000 2000 2 5 20)" "$(report 2000 2000 2 50 20)"
thousand=$(many_runs 1000)
row '1,000 to 10,000 small runs of two arms' "$thousand" "$(many_runs 10000)"
[ "${thousand% *}" -le 2000 ] || status=1
row '100 to 1,000 rules' "$(report 20000 10000 1 1 100)" "$(report 20000 10000 1 1 1000)"

generate perf-script 20000 20000 10000 >"$scratch/perf.txt"
piped() {
    for _ in $(seq $(($1 / $(wc -c <"$scratch/perf.txt") + 1))); do cat "$scratch/perf.txt"; done | once "$profsum" top -
}
small=$(piped 200000000) large=$(piped 2000000000)
row '200 MB to 2 GB through a pipe' "$small" "$large"
[ "${large#* }" -le $((${small#* } + 4)) ] || status=1

[ $status -eq 0 ] || echo 'bench: something grows faster than it should' >&2
exit $status

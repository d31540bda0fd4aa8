#!/bin/sh
# Tests which runs profsum record profiles, and that no total comes from those. It needs perf events.
# shellcheck disable=SC2016 # the commands' own shells expand their variables
set -u
project=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/expect.sh
. "$project/tests/expect.sh"
# shellcheck source=tests/record/harness.sh
. "$project/tests/record/harness.sh"
rm -f "$scratch/bin/perf"
unset PYTHONPERFSUPPORT

# It spins in each of its functions for so many milliseconds of its own CPU time.
cat >"$scratch/stages.c" <<'END'
#include <stdlib.h>
#include <time.h>
#define STAGE(name) __attribute__((noinline)) void name(long ms) { \
    for (clock_t end = clock() + ms * 1000; clock() < end;) \
        for (volatile int i = 0; i < 20000; i++) {} }
STAGE(parse)
STAGE(render)
int main(int argc, char **argv) { parse(atol(argv[1])); render(atol(argv[2])); }
END
cc -O0 -g -o "$scratch/bin/stages" "$scratch/stages.c" || exit

profiled() { (cd out/"$1" && find . -name cpu.pprof.gz | cut -d / -f 2 | sort -V | joined); }
is_instrumented='[ -n "${PYTHONPERFSUPPORT:-}" ]'
gate='cpu_us_per_req <= +30% vs baseline'

scenario 'identical arms'
record --arm 'baseline=note $PROFSUM_ROUND${PYTHONPERFSUPPORT:+p}; stages 20 20' --arm 'candidate=stages 18 18' --runs 4 --gate "$gate" --format json
ends 0
check 'are measured first, and then a little is explained' '1 1 2 2 3 3 4 4 1p' "$(events)"
check 'beside the runs that it explains' run-1 "$(profiled candidate)"
check 'count only measured rounds' '4 4' "$(jq '.arms[].runs' stdout | joined)"
check 'miss no profile' '' "$(jq -r '.doubts[] | select(.kind == "incomplete").text' stdout)"
check 'report as a later summary does' "$("$PROFSUM" "$CASE/out" --gate "$gate" --format json)" "$(cat stdout)"
"$PROFSUM" out --gate 'self("parse") <= 99%' --confidence 60 >stdout
check 'can be gated on functions later' 0 $?

scenario 'a baseline that instrumenting slows'
record --arm "baseline=stages 20 20; ! $is_instrumented || stages 200 0" --arm 'candidate=stages 20 60' --runs 3 --gate "$gate" \
    --gate "corrected_$gate" --gate 'total("cpu") <= +30% vs baseline' --gate 'total("cpu") <= 150ms for /baseline/' --allow shared_cpu --format json
check 'changes no total' 'fail fail fail pass' "$(jq -r '.gates[].verdict' stdout | joined)"

scenario 'a rise'
record --arm 'baseline=stages 40 40' --arm 'candidate=stages 40 120' --gate "$gate" --format json
ends 1
check 'is explained in every round' 'run-1 run-2 run-3 run-4 run-5' "$(profiled candidate | cut -d ' ' -f 1-5)"
check 'and has its cause' render "$(jq -r '.gates[0].causes[0].name' stdout)"

scenario 'a gate on a function'
record --arm 'baseline=stages 20 20' --arm 'candidate=stages 18 18' --runs 3 --gate 'self("parse") <= 95%'
check 'gets a profile of every round' 'run-1 run-2 run-3' "$(profiled candidate)"

scenario 'one arm'
record --arm 'main=stages 10 10' --runs 3
check 'gets a profile of every round, for later comparisons' 'run-1 run-2 run-3' "$(profiled main)"

scenario 'no time'
record --arm 'a=stages 10 10' --arm 'b=stages 10 10' --max-time 0.001
check 'still allows one profile' 'run-1' "$(profiled b)"

scenario "a program that a runtime's settings break"
record --arm 'a=stages 10 10' --arm "b=stages 10 10; ! $is_instrumented" --runs 2
ends 0 'so profiles go without those'
check 'is profiled without them' run-1 "$(profiled b)"

scenario 'a program that fails while it is explained'
record --arm 'baseline=true' --arm 'candidate=note ran; [ $(wc -l <events) -le 4 ]' --runs 2
ends 2 '`candidate`, round 1: the program exited with status 1'
"$PROFSUM" out --gate 'cpu_us_per_req <= +100000% vs baseline' >stdout
check 'keeps a later report from passing' 3 $?

finish record-explaining

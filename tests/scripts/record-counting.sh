#!/bin/sh
# Tests how profsum record counts and samples a tree of processes. It needs cc, Node and perf events.
# shellcheck disable=SC2016 # the commands' own shells expand their variables
set -u
project=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/expect.sh
. "$project/tests/expect.sh"
# shellcheck source=tests/record/harness.sh
. "$project/tests/record/harness.sh"

cc -D_GNU_SOURCE -O0 -g -fno-omit-frame-pointer -o "$scratch/bin/subject" "$project/tests/record/subject.c" || exit
subject='KEEPER=$PPID subject'
unset NODE_OPTIONS JAVA_TOOL_OPTIONS

# record_under 'WRAPPER WORDS' FLAG...
record_under() {
    wrapper=$1
    shift
    $wrapper "$PROFSUM" record --out "$CASE/out" "$@" >"$CASE/stdout" 2>"$CASE/stderr"
    status=$?
}

# has_used SECONDS ARM: 1 if the arm's first run has at least that CPU time.
has_used() { setting cpu_s "$2/run-1" | awk -v least="$1" '{ print ($1 >= least) }'; }

# peaks ARM...: the peak of each arm's first run, in units of 16 MiB, which hide a shell and its libraries.
peaks() { for arm; do echo $(($(setting rss_peak_bytes "$arm/run-1") >> 24)); done | joined; }

# profile ARM FILTER: a jq filter on the functions of the arm's first profile.
profile() {
    "$PROFSUM" top "$(find "out/$1" -name cpu.pprof.gz | sort | head -n 1)" --limit 0 --format json 2>&1 | jq -r "$2"
}

# mostly_under ARM PATTERN
mostly_under() { profile "$1" "any(.functions[]; (.name | test(\"$2\")) and .inclusive_pct > 50)"; }

# CPU time

scenario 'children that nobody waits for'
record --arm "ignored=$subject neglect ignore 200" --runs 1 --no-profile
ends 0
check 'are counted' 1 "$(has_used 0.19 ignored)"

scenario 'children that nobody is seen to neglect'
record --arm "a=$subject neglect flag 200" --runs 3 --no-profile
check 'are counted' 1 "$(cat out/a/*/capture.txt | grep -c -m 1 -E '^cpu_s=(0\.(19|[2-9])|[1-9])')"

scenario "a server's children that nobody waits for"
record --arm 'a=KEEPER=$PPID server' --ready ready --load 'ask "subject neglect ignore 200"' --requests 1 --runs 1 --no-profile
ends 0
check 'are counted' 1 "$(has_used 0.19 a)"

for how in fail kill; do
    scenario "perf events that $how"
    record_under "subject refuse $how" --arm 'a=subject descend 1 100' --runs 1
    ends 0 'perf events are refused here' '--cap-add PERFMON'
    check 'leave the CPU time' 1 "$(has_used 0.09 a)"
done

scenario 'elapsed time without perf events'
record_under 'subject refuse fail' --arm 'baseline=true' --arm 'candidate=sleep 0.3' --runs 3 --no-profile \
    --gate 'wall_us_per_req <= 10s' --format json
check "is the clock's, with a warning" 'true null warn' "$(jq -r '(.arms[1].values | .wall_us_per_req >= 300000, .wait_us_per_req),
    first(.doubts[] | select(.text | test("could not be followed")).effect)' stdout | joined)"

scenario 'elapsed time for a user who is not root'
cp "$PROFSUM" profsum
chmod -R a+rwX "$scratch"
PROFSUM=$CASE/profsum record_under 'subject demote' --arm 'a=sleep 0.2 | cat; sleep 0.1 & sleep 0.1' --runs 1 --no-profile
ends 0
check 'has its waiting' 1 "$(setting wait_s a/run-1 | awk '{ print ($1 > 0.25) }')"

scenario 'children that nothing can count'
record_under 'subject refuse fail' --arm "a=$subject neglect ignore 20" --runs 2 --no-profile --gate 'cpu_us_per_req <= 1000000000'
check 'let no gate pass' 1 "$((status > 1))"
check 'and are told of once' 1 "$(grep -c 'ignores SIGCHLD' stderr)"

# Crashes

for signal in 6 9; do
    scenario "an orphan's signal $signal"
    record --arm "a=ulimit -c 0; $subject orphan $signal" --runs 1 --no-profile
    ends 2 "the program had a background process, \`subject\`, that was killed by signal $signal"
done

scenario "a crash of a server's daemon"
record --arm 'a=ulimit -c 0; KEEPER=$PPID server' --ready ready --load 'ask "subject orphan 11"; sleep 600' --runs 1 --no-profile
ends 2 'the server had a background process' 'during the load'

scenario "a crash in a shell's background"
record --arm "a=ulimit -c 0; $subject crash 11 & wait" --runs 1 --no-profile
if printf '6.15\n%s\n' "$(uname -r)" | sort -C -V; then ends 2 'had a background process'; else ends 0; fi

scenario 'a crash that the command deals with'
record --arm "a=ulimit -c 0; $subject crash 11 || true" --runs 1 --no-profile
ends 0

scenario 'ordinary signals'
record --arm 'pipe=(yes &) | head -n 1' --arm 'term=sleep 600 & kill $!' --arm 'kill=sleep 600 & kill -s KILL $!' --runs 3 --no-profile
ends 0

# Memory

scenario 'peak memory'
record --arm "pool=$subject pool 0 3 16" --arm "series=$subject pool 0 1 16; $subject pool 0 1 16" \
    --arm "shared=$subject pool 32 3 0" --arm "lent=$subject lend 32" --runs 1 --no-profile
ends 0
check 'adds up the workers that are alive at once' '3 1' "$(peaks pool series)"
check 'counts shared pages once' '2 2' "$(peaks shared lent)"

scenario 'a short spike'
cat >holder.py <<'END'
import subprocess
held = b"x" * (48 << 20)
subprocess.run(["subject", "spike", "32"], check=True)
END
record --arm "alone=$subject spike 32" --arm 'beside=KEEPER=$PPID python3 -S holder.py' --runs 1 --no-profile
check 'is not missed' '2 5' "$(peaks alone beside)"

scenario 'the runs that profsum has read'
seq 50000 | sed 's/.*/main;step_& 1/' >large.folded
record --arm 'a=ln large.folded "$PROFSUM_RUN"' --runs 4 --no-profile --html page.html
ends 0
check "are no part of a program's peak memory" 0 "$((($(setting rss_peak_bytes a/run-4) - $(setting rss_peak_bytes a/run-1)) / 2000000))"

# Profiles

for stacks in fp dwarf,4001; do
    scenario "stacks by $stacks"
    record --arm 'a=(subject descend 3 100 &)' --call-graph $stacks --runs 1
    ends 0
    check 'reach the outer callers' true "$(mostly_under a '^outermost$')"
done

scenario 'a stack of no size'
record --arm a=true --call-graph dwarf,0
ends 2 '--call-graph takes from 1'

scenario 'too high a frequency'
record --arm a=true --frequency 100000000 --runs 1
ends 0 'perf_event_max_sample_rate'

scenario 'stacks that the kernel cuts'
record --arm "a=subject descend $(($(cat /proc/sys/kernel/perf_event_max_stack) + 9)) 100" --call-graph fp --runs 2 --gate 'inclusive("descend") <= 100%'
ends 3
check 'are a doubt' 1 "$(grep -c -m 1 'deeper than the kernel follows' stdout)"

scenario 'a server'
record --arm a=server --ready ready --warmup 'ask burn' --load 'ask "subject descend 3 100"' --requests 1 --runs 1
ends 0
check 'is sampled during its load alone' true "$(mostly_under a '^outermost$')"

scenario 'a command that chooses its own CPUs'
record --arm "a=taskset -c $(sed -n 's/^Cpus_allowed_list:\s*//p' /proc/self/status) subject descend 3 100" --runs 2
ends 0
check 'is sampled there' true "$(mostly_under a '^outermost$')"

scenario 'a keeper that falls behind'
record --arm 'a=kill -s STOP $PPID; subject descend 3 600; kill -s CONT $PPID' --frequency 4000 --call-graph dwarf,8192 --schedule together --runs 1 --format json
check 'says that samples were lost' 1 "$(grep -c -m 1 'lost [0-9]* samples' stdout)"

scenario 'a user who may lock little memory'
cp "$PROFSUM" profsum
chmod -R a+rwX "$scratch"
work='subject descend 3 50; dd if=/dev/urandom of=/dev/null bs=1M count=20'
PROFSUM=$CASE/profsum record_under 'subject demote' --arm "a=$work" --arm "b=$work" --arm "c=$work" --runs 1
ends 0
check 'gets a profile of each arm' 'a b c' "$(find out -name cpu.pprof.gz | cut -d / -f 2 | sort -u | joined)"
if [ "$(cat /proc/sys/kernel/perf_event_paranoid)" -ge 2 ]; then
    check "with the kernel's time in one row" '[kernel, not sampled]' \
        "$(profile a '.functions[] | select(.module == "[kernel.kallsyms]").name')"
fi

# Runtimes

stand_in runtime <<'END'
[ -n "${DOTNET_PerfMapEnabled-}" ] || exit 0
note "$JAVA_TOOL_OPTIONS"
for file in "perf-$$.map" "jit-$$.dump"; do
    echo '1 1 code' >"/tmp/$file"
    echo "/tmp/$file" >>"$CASE/files"
done
"$@"
END

# Prints nothing only if files were written, and none is left.
files_left() { xargs ls -d <"$CASE/files" 2>/dev/null || [ -s "$CASE/files" ] || echo 'none was written'; }
has_no_files_left() { [ -z "$(files_left)$(litter)" ]; }

scenario "a runtime's files"
record --arm 'a=runtime; true' --runs 1
ends 0
check 'are removed' '' "$(files_left)"
check "and the JVM's options excuse no mistake" '0 1' "$(grep -c Ignore events) $(grep -c -m 1 -e -XX:-UnlockDiagnostic events)"

scenario "a runtime's files, when profsum is killed"
"$PROFSUM" record --out out --arm 'a=runtime hang' --runs 1 >stdout 2>stderr &
eventually test -e hanging
kill -s KILL $!
wait $! 2>/dev/null
eventually has_no_files_left
check 'are removed' '' "$(files_left)$(litter)"

scenario 'a run without a profile'
record --arm 'a=env | grep -E "^(NODE_OPTIONS|JAVA_TOOL_OPTIONS|PYTHONPERF|DOTNET_Perf)" >>events; true' --runs 1 --no-profile
check 'gets no settings' '' "$(events)"

scenario 'Node'
mkdir web own
cat >app.js <<'END'
const threads = require('worker_threads');
function churn() {
    let sum = 0;
    for (let i = 0; i < 1e6; i++) sum += Math.sqrt(i);
    return sum;
}
if (threads.isMainThread) new threads.Worker(__filename, {env: {}});
else for (const began = process.cpuUsage(); process.cpuUsage(began).user < 1e5; ) churn();
END
record --arm "a=cd web && '$(command -v node)' ../app.js" --arm 'b=cd own && node --prof -e 0' --runs 1
ends 0
check 'names its code' true "$(profile a 'any(.functions[]; .name | test("churn"))')"
check 'leaves no log' '' "$(ls web)"
check 'but one that was asked for' own "$(find own -name '*v8.log' -printf '%h\n' | sort -u)"

finish record-counting

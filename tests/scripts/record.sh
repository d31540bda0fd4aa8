#!/bin/sh
# Tests what profsum record runs, measures and saves. It needs no perf events.
# shellcheck disable=SC2016 # the commands' own shells expand their variables
set -u
project=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/expect.sh
. "$project/tests/expect.sh"
# shellcheck source=tests/record/harness.sh
. "$project/tests/record/harness.sh"

# burns RUN: its CPU time, in whole uses of `burn`.
burns() { setting cpu_s "$1" | awk '{ print int($1 / 0.19) }'; }

where='note "$PROFSUM_ARM:$(sed -n "s/^Cpus_allowed_list:\s*//p" /proc/self/status)"'
all_cpus=$(sed -n 's/^Cpus_allowed_list:\s*//p' /proc/self/status)

# Programs

scenario 'three programs in turns'
record --arm 'a=note a' --arm 'b=note b' --arm 'c=note c; echo hello; echo oops >&2' \
    --schedule turns --runs 3 --no-profile --host demo --commit b=abc123 --format json
ends 0
check 'reverses every second round' 'a b c c b a a b c' "$(events)"
check 'saves every run' 'a/run-1 a/run-2 a/run-3 b/run-1 b/run-2 b/run-3 c/run-1 c/run-2 c/run-3' "$(runs)"
check 'keeps the output' 'hello oops' "$(cat out/c/run-2/stdout.log out/c/run-2/stderr.log | joined)"
check 'and no empty log' capture.txt "$(ls out/a/run-1)"
check 'describes the run' 'turns demo abc123 1' "$(for key in schedule host commit requests; do setting "$key" b/run-1; done | joined)"
check 'invents no commit' '' "$(setting commit a/run-1)"
check 'has wall time' 1 "$(grep -c ^wall_s= out/a/run-1/capture.txt)"
check 'compares with the first arm' 'b:a c:a' "$(jq -r '.comparisons[] | "\(.arm):\(.reference)"' stdout | joined)"
check 'reports as a later summary does' "$("$PROFSUM" "$CASE/out" --format json)" "$(cat stdout)"
check 'prints a plain line for each round' '3 0' "$(grep -c '^profsum: round [123]: ' stderr) $(tr -cd '\r\033' <stderr | wc -c)"

scenario 'programs together'
mkfifo meeting
record --arm "baseline=$where; echo >meeting" --arm "candidate=$where; cat meeting" --schedule together --runs 1 --no-profile --timeout 60
ends 0
check 'share one CPU' 1 "$(cut -d : -f 2 events | sort -u | grep -cx '[0-9]*')"
check 'have no wall time' '' "$(setting wall_s baseline/run-1)"

scenario 'a program in turns'
record --arm "a=$where" --schedule turns --runs 1 --no-profile
check 'is not pinned' "a:$all_cpus" "$(events)"

scenario 'CPU time'
record --arm 'child=burn &' --arm 'daemon=(setsid burn &); burn' --arm 'idle=sleep 0.3' --runs 1 --no-profile
ends 0
check 'covers the whole tree' '1 2 0' "$(burns child/run-1) $(burns daemon/run-1) $(burns idle/run-1)"

scenario 'requests'
record --arm 'a=note $PROFSUM_REQUESTS' --arm 'b=echo requests=7 >"$PROFSUM_RUN/capture.txt"' --requests 50 --schedule together --runs 1 --no-profile
check 'come from the flag, or from the program' '50 50 7' "$(events) $(setting requests a/run-1) $(setting requests b/run-1)"

scenario 'names of different lengths'
size='note $(ulimit -s) $(cat /proc/$$/environ /proc/$$/cmdline | wc -c)'
record --arm "a=$size" --arm "much-longer=$size # and more" --runs 1 --no-profile
check 'start with as many bytes, together and in turn' '2 2' "$(uniq -c events | awk '{ print $1 }' | joined)"

scenario 'the addresses of libraries'
place='note $(grep -m 1 libc /proc/self/maps | cut -d - -f 1)'
record --arm "a=$place" --arm "b=$place" --runs 3 --schedule together --no-profile
if setarch -R true 2>/dev/null; then
    check 'are the same within a round, and differ between rounds' '2 2 2' "$(uniq -c events | awk '{ print $1 }' | joined)"
else
    check 'are left to the kernel' 6 "$(sort -u events | wc -l)"
fi

scenario 'a clear regression'
record --arm baseline=true --arm candidate=burn --gate 'cpu_us_per_req <= +5% vs baseline' --no-profile
ends 1
check 'stops at the first look' 5 "$(find out/candidate -maxdepth 2 -name capture.txt | wc -l)"

scenario 'scenarios of a program'
record --arm 'a=note $PROFSUM_SCENARIO:a' --arm 'b=note $PROFSUM_SCENARIO:b' --scenario small= --scenario 'large=-n=2 "x y"' \
    --schedule turns --runs 2 --no-profile --format json
ends 0
check 'get their arguments, round by round' 'small:a small:b large:a -n=2 x y large:b -n=2 x y small:b small:a large:b -n=2 x y large:a -n=2 x y' "$(events)"
check 'have a folder each' 'large/a large/b small/a small/b' "$(runs)"
check 'are read back as such' 'large/a:2 large/b:2 small/a:2 small/b:2' \
    "$("$PROFSUM" out --format json | jq -r '.arms[] | "\(.scenario)/\(.name):\(.runs)"' | sort | joined)"
check 'with the same report' "$(cat stdout)" "$("$PROFSUM" "$CASE/out" --format json)"

scenario 'scenarios of a server'
record --arm a=server --ready ready --load 'note load' --scenario read=/items --requests 1 --runs 1 --no-profile
ends 0
check 'give their arguments to the load' 'start:a load /items' "$(events)"

scenario 'a decided scenario'
stand_in work <<'END'
[ "$1" = steady ] || note "$PROFSUM_ARM"
requests=1
[ "$1" = steady ] || [ "$PROFSUM_ARM" = baseline ] || requests=$((1 + 99 * ($(grep -c candidate "$CASE/events") % 2)))
echo "requests=1 p50_ms=$requests" >"$PROFSUM_RUN/capture.txt"
END
record --arm baseline=work --arm candidate=work --scenario steady=steady --scenario shaky=shaky --schedule turns \
    --gate 'p50_ms <= +200% vs baseline' --no-profile
check 'is left out of later rounds' '8 more' \
    "$(find out/steady/candidate -name capture.txt | wc -l) $([ -d out/shaky/candidate/run-10 ] && echo more)"
check 'and the worst shows in the progress' 1 "$(grep -c 'round 9: shaky/candidate' stderr)"

scenario 'a recording with profiles, gates and a page'
stand_in profile <<'END'
[ "$PROFSUM_ARM" = baseline ] && weight=1000 || weight=3000
printf 'main;parse %s\nmain;print 1000\n' "$((weight + $$ % 50))" >"$PROFSUM_RUN/cpu.folded"
END
set -- --gate 'max_inclusive("parse") < 60%' --format json
record --arm baseline=profile --arm candidate=profile --scenario small= --scenario large= --runs 4 --no-profile --html now.html "$@"
ends 1
check 'reports as a later summary does' "$("$PROFSUM" "$CASE/out" --html later.html "$@")" "$(cat stdout)"
check 'with the same page' '' "$(cmp now.html later.html 2>&1)"

# Each run spoils the files of the rounds before it, so reading one of them again would show.
stand_in spoil <<'END'
echo p50_ms=1 >"$PROFSUM_RUN/capture.txt"
find "$CASE/out" -path '*/run-*' -name capture.txt | while read -r file; do
    spoilt=$(sed 's/^p50_ms=1$/p50_ms=1000/' "$file")
    echo "$spoilt" >"$file"
done
END
for scenarios in '' '--scenario small= --scenario large='; do
    scenario "a capture file${scenarios:+ of a scenario}"
    # shellcheck disable=SC2086 # several words, or none
    record --arm a=spoil $scenarios --runs 3 --no-profile --schedule turns --format json
    check 'is read once' 1 "$(jq '.arms[0].values.p50_ms' stdout)"
    check 'though it changed later' 667 "$("$PROFSUM" out --format json | jq '.arms[0].values.p50_ms')"
done

scenario 'a failing scenario'
record --arm a=exit --scenario good=0 --scenario bad=3 --no-profile
ends 2 'bad/a' 'round 1'
check 'leaves no part of its round' '' "$(runs)"

scenario 'no time'
record --arm a=true --arm b=true --max-time 0.001 --no-profile
ends 0 'allows no more rounds'
check 'still makes two rounds' 'a/run-1 a/run-2 b/run-1 b/run-2' "$(runs)"

# Servers

for schedule in together turns; do
    scenario "servers, $schedule"
    record --arm 'a=burn; server' --arm 'b=echo $PROFSUM_PORT; server' --ready ready --warmup 'ask burn' \
        --load 'echo $PROFSUM_PORT; burn; [ $PROFSUM_ARM = a ] || ask burn' --requests 10 \
        --schedule "$schedule" --runs 1 --no-profile
    ends 0
    check "count only the server, and only in the load's window" '0 1' "$(burns a/run-1) $(burns b/run-1)"
    check 'the load has the port of its server' "$(cat out/b/run-1/stdout.log)" "$(cat out/b/run-1/load.log)"
    check 'each has its own port' 2 "$(sort -u out/*/run-1/load.log | wc -l)"
done

scenario 'a load that counts no requests'
record --arm a=server --ready ready --load 'echo done' --runs 1 --no-profile
ends 0 'give --requests N'

scenario 'a server on one CPU'
cat >listen.py <<'END'
import os, signal, socket
server = socket.create_server(("127.0.0.1", int(os.environ["PROFSUM_PORT"])))
signal.pause()
END
taskset -c "${all_cpus%%[,-]*}" "$PROFSUM" record --arm 'a=python3 -S listen.py' --out out --runs 1 --no-profile \
    --load "cat '$project/examples/before-after/baseline/run-1/load.txt'" --format json >stdout 2>stderr
status=$?
ends 0
check 'has no warning of its load' 0 "$(grep -c 'no requests' stderr)"
check 'says so' 1 "$(setting cpus a/run-1)"
check "reads the load's report" "$(awk '/requests in/ { print $1 }' out/a/run-1/load.txt)" "$(jq '.arms[0].values.requests' stdout)"

# The command line

scenario 'a terminal'
script -qec "'$PROFSUM' record --arm a=true --arm b=true --runs 3 --no-profile >stdout" /dev/null >screen </dev/null
check 'has one line, rewritten' '3 0' "$(grep -o "$(printf '\r\033').Kprofsum: round" screen | wc -l) $(wc -l <screen)"

scenario 'captures named record'
"$PROFSUM" record --arm a=true --arm b=true --runs 1 --no-profile --out record >stdout 2>stderr
check 'are summarized by their path' 'a b' "$("$PROFSUM" ./record --format json | jq -r '.arms[].name' | joined)"
check 'and not by the bare word' 'profsum: record needs --arm' "$("$PROFSUM" record --format json 2>&1 | cut -c 1-27)"
record --arm c=true --runs 1 --no-profile
check 'and do not hide the command' c/run-1 "$(runs)"

finish record

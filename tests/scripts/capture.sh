#!/bin/sh
# Tests examples/capture.sh against stand-ins for perf, a server and a load generator.
# It needs no perf permission and opens no socket.
set -u
capture=$(cd "$(dirname "$0")/../../examples" && pwd)/capture.sh
# shellcheck source=tests/expect.sh
. "$(dirname "$0")/../expect.sh"
root=$scratch
mkdir "$root/bin"
PATH=$root/bin:$PATH

# Stand-ins. They share files in the current directory: `up` names the arm that is serving,
# `events` lists what happened, and `pids` lists every process that has to be stopped.

stand_in() {
    { echo '#!/bin/sh'; cat; } >"$root/bin/$1"
    chmod +x "$root/bin/$1"
}

# Like some real versions, this perf hides the status of its child.
stand_in perf <<'END'
verb=$1
echo "$*" >>"perf-$verb.args"
if [ "$verb" = "${PERF_FAILS:-}" ]; then echo 'no permission' >&2; exit 255; fi
while [ $# -gt 0 ] && [ "$1" != -- ]; do
    case $1 in
        -i | -o) file=$2 ;;
        -p) pids=$2 ;;
    esac
    shift
done
if [ "$verb" = script ]; then
    [ -n "${PERF_EMPTY:-}" ] || cat "$file"
    exit
fi
shift
echo "$verb of $(cat up)" >"$file"
echo "$pids" >"perf-$verb.pids"
echo "$verb(" >>events
"$@"
echo ')' >>events
END

# server NAME [slow|silent|stubborn]: has one worker, and leaves it behind when told to stop.
stand_in server <<'END'
echo $$ >>pids
echo $$ >server.pid
if [ "${2:-}" = stubborn ]; then trap '' TERM; else trap 'rm -f up; echo stop >>events; exit' TERM; fi
sleep 60 &
echo $! >>pids
echo $! >worker.pid
if [ "${2:-}" = slow ]; then sleep 0.5; fi
echo "start:$1" >>events
[ "${2:-}" = silent ] || { echo "$1" >up.new && mv up.new up; }
wait
END

# load [NAME|fail|crash|hang]
stand_in load <<'END'
echo "${1:-load}" >>events
echo "${1:-load} on $(cat up)"
echo 'progress' >&2
case ${1:-} in
    fail) exit 7 ;;
    crash) kill -s KILL "$(cat server.pid)"; sleep 0.2 ;;
    hang) echo $$ >>pids; : >hanging; exec sleep 60 ;;
esac
END

# Harness

scenario() {
    name=$1
    cd "$(mktemp -d "$root/case.XXXXXX")" || exit 1
    mkdir tmp
    : >pids
    : >events
    export TMPDIR="$PWD/tmp"
    unset PERF_FAILS PERF_EMPTY
}

# Later options override these.
run() {
    sh "$capture" --ready 'test -e up' --load load --out out --runs 1 "$@" >stdout 2>stderr
    status=$?
}

# check WHAT COMMAND...
check() {
    what=$1
    shift
    if "$@"; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAIL: $name: $what"
        sed 's/^/    stderr: /' stderr
    fi
}

same() {
    [ "$1" = "$2" ] && return
    printf '    got:      %s\n    expected: %s\n' "$1" "$2"
    return 1
}

joined() { paste -s -d ' ' -; }
saved() { find out -type f | LC_ALL=C sort | joined; }

survivors() {
    while read -r pid; do ps -o stat= -o pid= -p "$pid"; done <pids | grep -v '^ *Z'
}

# ends STATUS [MESSAGE]: also checks what must hold however a capture ends.
ends() {
    check "exits with $1" same "$status" "$1"
    if [ $# -gt 1 ]; then check "says: $2" grep -qF -e "$2" stderr; fi
    check 'stops every process' same "$(survivors)" ''
    check 'removes its scratch files' same "$(ls -A tmp)" ''
}

# refuses MESSAGE OPTION...
refuses() {
    message=$1
    shift
    scenario "wrong usage: $*"
    run "$@"
    ends 2 "$message"
    check 'creates nothing' test ! -e out
}

# Captures that succeed

scenario 'two arms'
run --arm 'old=server old' --arm='new=server new' --runs 3 --host demo --commit new=abc123
ends 0
check 'reverses every second round' same "$(sed -n 's/^start://p' events | joined)" 'old new new old old new'
check 'saves every run' same "$(echo out/*/*)" \
    'out/new/run-1 out/new/run-2 out/new/run-3 out/old/run-1 out/old/run-2 out/old/run-3'
check 'saves four files' same "$(cd out/old/run-2 && echo *)" 'capture.txt load.txt perf-script.txt.gz perf-stat.csv'
check "keeps only the load's stdout" same "$(cat out/new/run-2/load.txt)" 'load on new'
check "keeps the arm's counters" same "$(cat out/old/run-2/perf-stat.csv)" 'stat of old'
check "keeps the arm's stacks" same "$(gzip -dc out/new/run-3/perf-script.txt.gz)" 'record of new'
check 'describes the run' grep -qx 'cpus=[1-9][0-9]* host=demo commit=abc123' out/new/run-1/capture.txt
check 'invents no commit' grep -qx 'cpus=[1-9][0-9]* host=demo' out/old/run-1/capture.txt

scenario 'a slow server with a warm-up'
run --arm 'a=server a slow' --warmup 'load warm' --frequency 499 --call-graph dwarf
ends 0
check 'measures the load alone' same "$(joined <events)" 'start:a warm record( stat( load ) ) stop'
check 'does not save the warm-up' same "$(cat out/a/run-1/load.txt)" 'load on a'
check 'asks for CSV' grep -qF -e ' -x, ' perf-stat.args
check 'passes on the sampling options' grep -qF -e '-F 499 --call-graph dwarf' perf-record.args
check 'counts the server' grep -qw "$(cat server.pid)" perf-stat.pids
check 'counts its worker' grep -qw "$(cat worker.pid)" perf-stat.pids
check 'profiles what it counts' cmp -s perf-stat.pids perf-record.pids

scenario 'no profile'
run --arm 'a=server a' --no-profile
ends 0
check 'only counts' same "$(joined <events)" 'start:a stat( load ) stop'
check 'saves no stacks' same "$(saved)" 'out/a/run-1/capture.txt out/a/run-1/load.txt out/a/run-1/perf-stat.csv'

scenario 'shell syntax and spaces'
run --arm "a=cd . && MODE=x server 'a b'" --load 'load | tr a-z A-Z' --out 'my runs/today'
ends 0
check 'runs commands as typed' same "$(cat 'my runs/today/a/run-1/load.txt')" 'LOAD ON A B'

scenario 'a server that ignores TERM'
run --arm 'a=server a stubborn'
ends 0

scenario 'help'
run --help
ends 0
check 'prints the usage' grep -q '^Usage: capture.sh' stdout

# Captures that fail

scenario 'an arm that exists'
mkdir -p out/b/run-1
echo precious >out/b/run-1/load.txt
run --arm 'a=server a' --arm 'b=server b'
ends 2 'out/b already exists'
check 'starts nothing' test ! -s events
check 'keeps the old run' same "$(cat out/b/run-1/load.txt)" precious

scenario 'a server that cannot start'
run --arm 'a=server a' --arm 'b=echo port in use >&2; exit 1' --no-profile
ends 1 'b/run-1: the server exited before it was ready'
check "shows the server's log" grep -q 'port in use' stderr
check 'keeps only the finished run' same "$(echo out/*/*)" out/a/run-1

scenario 'a server that is never ready'
run --arm 'a=server a silent' --ready-timeout 1
ends 1 'not ready after 1 s'

scenario 'another server is running'
: >up
run --arm 'a=server a'
ends 1 'is another one running?'
check 'starts nothing' test ! -s events

scenario 'a server that dies under load'
run --arm 'a=exec server a' --load 'load crash'
ends 1 'the server exited during the load'
check 'saves nothing' same "$(saved)" ''

scenario 'a failing load'
run --arm 'a=server a' --load 'load fail'
ends 1 'the load failed with status 7'
check "shows the load's output" grep -q 'fail on a' stderr
check 'saves nothing' same "$(saved)" ''

scenario 'a failing warm-up'
run --arm 'a=server a' --warmup 'load fail'
ends 1 'the warm-up failed with status 7'

for verb in record stat script; do
    scenario "a failing perf $verb"
    export PERF_FAILS=$verb
    run --arm 'a=server a'
    ends 1 'no permission'
    check 'saves nothing' same "$(saved)" ''
done

scenario 'an empty profile'
export PERF_EMPTY=yes
run --arm 'a=server a'
ends 1 'perf took no samples'

scenario 'TERM during the load'
sh "$capture" --arm 'a=server a' --ready 'test -e up' --load 'load hang' --out out >stdout 2>stderr &
pid=$!
tenths=0
until [ -e hanging ] || [ $((tenths += 1)) -gt 100 ]; do sleep 0.1; done
kill -s TERM "$pid"
wait "$pid"
status=$?
ends 143
check 'saves nothing' same "$(saved)" ''

refuses '--arm is required'
refuses '--load is required' --arm a=server --load ''
refuses 'needs NAME=VALUE' --arm server
refuses 'cannot name an arm' --arm ../a=server
refuses "names 'a' twice" --arm a=server --arm a=server
refuses 'which is not an arm' --arm a=server --commit b=abc123
refuses 'a whole number above zero' --arm a=server --runs 0
refuses "unknown option '--rnus'" --arm a=server --rnus 3
refuses 'lacks its value' --arm

finish capture

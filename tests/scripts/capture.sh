#!/bin/sh
# Tests what examples/capture.sh adds to profsum record: its defaults, counters and exit statuses.
# shellcheck disable=SC2016 # the commands' own shells expand their variables
set -u
project=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/expect.sh
. "$project/tests/expect.sh"
# shellcheck source=tests/record/harness.sh
. "$project/tests/record/harness.sh"

# Like some real versions, this perf stat hides the status of its child.
stand_in perf <<'END'
[ "$1" = stat ] && [ -z "${PERF_IS_REFUSED:-}" ] || exit 255
while [ "$1" != -- ]; do
    case $1 in
        -o) printf '%s\n' '100.00,msec,task-clock,100000000,100.00,,' '42,,page-faults,100000000,100.00,,' >"$2" ;;
        -p) echo "$2" >"$CASE/counted" ;;
    esac
    shift
done
shift
"$@"
exit 0
END

# Later options override these.
capture() {
    sh "$project/examples/capture.sh" --ready ready --load 'echo served' --out out "$@" >stdout 2>stderr
    status=$?
}

scenario 'two arms'
capture --arm old=server --arm=new=server --runs 2 --host demo --commit new=abc123 --warmup 'note "a warm-up"' \
    --frequency 499 --call-graph dwarf --ready-timeout 60 --load "cat '$project/examples/before-after/baseline/run-1/load.txt'"
ends 0
check 'take turns' 'start:old start:new start:new start:old' "$(grep start events | head -n 4 | joined)"
check 'passes options on' 'demo abc123 6' "$(setting host new/run-1) $(setting commit new/run-1) $(grep -c 'a warm-up' events)"
check 'prints no report' '' "$(cat stdout)"
check 'saves counters' 'capture.txt load.txt perf-stat.csv' "$(cd out/old/run-2 && echo *.txt *.csv)"
check 'of the server and its worker' 2 "$(tail -n 2 pids | grep -cxF -e "$(tr , '\n' <counted)")"

scenario 'without perf'
export PERF_IS_REFUSED=yes
capture --arm a=server
unset PERF_IS_REFUSED
ends 0
check 'saves no counters' '' "$(find out -name perf-stat.csv)"
check 'makes five runs' 'a/run-1 a/run-2 a/run-3 a/run-4 a/run-5' "$(runs)"

scenario 'a failed load'
capture --arm a=server --load 'echo refused; exit 7' --no-profile
ends 1 'the load exited with status 7' '| refused'

scenario 'TERM during the load'
sh "$project/examples/capture.sh" --arm a=server --ready ready --load hang --out out >stdout 2>stderr &
wrapper=$!
eventually test -e hanging
kill "$wrapper"
wait "$wrapper"
status=$?
ends 143

scenario 'finding profsum'
mkdir examples build on-path
cp "$project/examples/capture.sh" examples
for place in build on-path; do
    printf '#!/bin/sh\necho %s >>events\n' "$place" >"$place/profsum"
    chmod +x "$place/profsum"
done
mkdir tools
for tool in sh dirname mktemp rm; do ln -s "$(command -v "$tool")" tools; done
for path in tools on-path:tools; do
    env PROFSUM= PATH="$path" sh examples/capture.sh --arm a=b --ready c --load d --out e
done
check 'beside the script, unless it is on PATH' 'build on-path' "$(events)"

scenario 'usage'
capture --help
check 'help' '0 Usage:' "$status $(head -c 6 stdout)"
capture
ends 2 '--arm is required'
capture --arm a=server --rnus 3
ends 2 "unknown option '--rnus'"
capture --arm
ends 2 'lacks its value'
capture --arm a=server --runs 0
ends 2 '--runs must be above 0'
mkdir -p out/a
capture --arm a=server
ends 2 'out/a already exists'

finish capture

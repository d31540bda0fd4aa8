#!/bin/sh
# Tests how profsum record ends when it is misused, a command fails, or it gets a signal.
# shellcheck disable=SC2016 # the commands' own shells expand their variables
set -u
project=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/expect.sh
. "$project/tests/expect.sh"
# shellcheck source=tests/record/harness.sh
. "$project/tests/record/harness.sh"

# fails BEHAVIOUR MESSAGE LOG FLAG...
fails() {
    scenario "$1"
    message=$2 log=$3
    shift 3
    record --runs 1 --no-profile "$@"
    ends 2 "$message" "$log"
    check 'saves nothing' '' "$(runs)$(cat stdout)"
}

fails 'a failed build' 'the build exited with status 3' '| no compiler' --arm a=true --build 'echo no compiler; exit 3'
fails 'a hung build' 'the build was still running' '--timeout of 0.2 s' --arm a=true --build hang --timeout 0.2
fails 'a failed program' '`b`, round 1: the program exited with status 7' '| no input' \
    --arm a=hang --arm 'b=echo no input; exit 7'
fails 'a crash' '`a`, round 1: the program was killed by signal 9' '| last words' \
    --arm 'a=echo last words >&2; kill -s KILL $$'
fails 'a hang' '`a`, round 1: the program, or a process that it started' '--timeout of 0.2 s' --arm 'a=hang &' --timeout 0.2
fails 'a server that cannot start' '`b`, round 1: the server exited with status 1 before it was ready' '| port in use' \
    --arm a=server --arm 'b=echo port in use >&2; exit 1' --ready ready --load true
fails 'a server that never listens' '`a`, round 1: the server was not ready after 0.2 s' 'does it listen on $PROFSUM_PORT?' \
    --arm a=hang --load true --ready-timeout 0.2
fails 'another server' '`a`, round 1' 'is another one running?' --arm a=server --ready true --load true
fails 'a server that dies' '`a`, round 1: the server exited with status 4 during the load' '| out of memory' \
    --arm a=server --ready ready --load 'ask "echo out of memory >&2; exit 4"'
fails 'a failed warm-up' '`a`, round 1: the warm-up exited with status 5' '| cold' \
    --arm a=server --ready ready --warmup 'echo cold; exit 5' --load true
fails 'a failed load' '`a`, round 1: the load exited with status 6' '| refused' \
    --arm a=server --ready ready --load 'echo refused; exit 6'

scenario 'a failure in a later round'
record --arm a=true --arm 'b=note b; seq 100; [ $PROFSUM_ROUND -lt 3 ]' --runs 4 --no-profile
ends 2 '`b`, round 3: the program exited with status 1' '| 100' '2 finished rounds are in'
check 'shows only the end of the log' 20 "$(grep -c '^  |' stderr)"
check 'keeps the finished rounds, and the failure' 'a/run-1 a/run-2 b/run-1 b/run-2 b/run-3 failure.log' "$(runs) $(ls out/b/run-3)"
"$PROFSUM" out --gate 'cpu_us_per_req <= +100000% vs baseline' >stdout 2>stderr
check 'which keeps a gate from passing' 3 $?

scenario 'captures that exist'
mkdir -p out/b/run-1
echo precious >out/b/run-1/load.txt
record --arm 'a=note a' --arm 'b=note b'
ends 2 'out/b already exists'
check 'are kept, and nothing runs' precious "$(cat out/b/run-1/load.txt events)"

scenario 'a baseline that does not build'
repository
record --against HEAD^ --build 'grep 2 app/version' --run true
ends 2 'the build of `baseline` exited with status 1'
check 'leaves no worktree' 1 "$(git worktree list | wc -l)"
record --against nowhere --run true
ends 2 'no commit is named `nowhere`'

# Signals

is_clean() { [ -z "$(litter)" ] && [ "$(git worktree list | wc -l)" -eq 1 ]; }

# interrupt SIGNAL STATUS STAGE RUNS FLAG...: sends the signal once a command hangs.
interrupt() {
    scenario "$1 during the $3"
    signal=$1 wanted=$2 saved=$4
    shift 4
    repository
    # A shell has its background jobs ignore INT.
    env --default-signal=INT "$PROFSUM" record --against HEAD^ --out "$CASE/out" --no-profile --requests 1 \
        --run server --ready ready "$@" >"$CASE/stdout" 2>"$CASE/stderr" &
    recorder=$!
    eventually test -e "$CASE/hanging"
    kill -s "$signal" "$recorder"
    wait "$recorder" 2>/dev/null
    status=$?
    if [ "$signal" = KILL ]; then eventually is_clean; fi
    ends "$wanted"
    check 'leaves no worktree' 1 "$(git worktree list | wc -l)"
    check 'keeps whole rounds only' "$saved" "$(runs)"
}

for ending in INT:130 TERM:143 KILL:137; do
    set -- "${ending%:*}" "${ending#*:}"
    interrupt "$@" build '' --build hang --load true
    interrupt "$@" warm-up '' --warmup hang --load true
    interrupt "$@" load 'baseline/run-1 candidate/run-1' --load '[ ! -e "$CASE/out/baseline" ] || hang'
done

# Usage

# refuses MESSAGE FLAG...
refuses() {
    scenario "refuses: $1"
    message=$1
    shift
    record "$@"
    ends 2 "$message"
    check 'runs and creates nothing' 'events pids stderr stdout tmp' "$(echo *)$(events)"
}

arm='--arm=a=note ran'
refuses 'record needs --arm'
refuses 'needs NAME=COMMAND' --arm a
refuses 'cannot name an arm' --arm ../a=true
refuses 'twice' "$arm" "$arm"
refuses 'which is not an arm' "$arm" --commit b=abc123
refuses 'go together' --against main
refuses '--run is given twice' --against main --run 'note a' --run 'note b'
refuses '--runs is given twice' "$arm" --runs 1 --runs=2
refuses 'takes no --arm' "$arm" --against main --run true
refuses '--ready is for servers' "$arm" --ready true
refuses '--runs must be above 0' "$arm" --runs 0
refuses '--out needs a value' "$arm" --out ''
refuses 'sometimes' "$arm" --schedule sometimes
refuses 'are not pinned' "$arm" --schedule turns --cpus-each 2
refuses 'may be used' "$arm" --cpus-each 100000
refuses '--call-graph takes' "$arm" --call-graph guess
refuses 'cannot write' "$arm" --json missing/report.json
refuses 'did you mean' "$arm" --gate 'shar("GC") < 5%'

finish record-endings

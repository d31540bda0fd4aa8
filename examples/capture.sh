#!/bin/sh
# Records interleaved benchmark runs of several servers, in the layout that profsum reads.
set -eu

usage() {
    cat <<'END'
Usage: capture.sh --arm NAME=COMMAND... --ready COMMAND --load COMMAND --out DIR [OPTION...]

Starts each arm's server in turn, puts it under load and measures it with perf.
Every second round takes the arms in reverse, so that drift favours none of them.

  --arm NAME=COMMAND    a server, which must stay in the foreground; once per arm
  --ready COMMAND       succeeds when the server can take load, and not before it starts
  --load COMMAND        the load generator
  --out DIR             where runs go; DIR/NAME must not exist yet
  --runs N              runs per arm (default 5)
  --warmup COMMAND      runs before each load, and is neither measured nor saved
  --ready-timeout N     seconds to wait for a server (default 30)
  --no-profile          count CPU time, but record no stacks
  --frequency N         samples per second (default 999)
  --call-graph MODE     fp (default), or dwarf[,BYTES] for code without frame pointers
  --commit NAME=SHA     the commit that an arm was built from
  --host NAME           the machine's name in capture.txt (default: uname -n)
  -h, --help            print this text

Each COMMAND is one line for sh -c. A server's child processes are measured and
stopped with it. A run appears in DIR/NAME/run-N/ only once it is complete:

  load.txt              the load's standard output (it runs with LC_ALL=C)
  perf-stat.csv         the server's CPU time and counters during the load
  perf-script.txt.gz    the server's stacks during the load
  capture.txt           cpus=N host=NAME [commit=SHA]

Exits with 0 when every run is saved, 1 when a run fails and 2 on wrong usage.

Example:
  capture.sh --arm 'baseline=./old 8080' --arm 'candidate=./new 8080' \
      --ready 'curl -fs http://127.0.0.1:8080/health' \
      --load 'wrk -d10s --latency http://127.0.0.1:8080/' --out captures
END
}

newline='
'
arms='' commits='' # lines of NAME=VALUE
ready='' load='' warmup='' out=''
runs=5 ready_timeout_s=30 profile=yes frequency_hz=999 call_graph=fp host=$(uname -n)
server='' job='' # the process groups that are running now
scratch='' run=''

refuse() {
    printf 'capture.sh: %s (see --help)\n' "$1" >&2
    exit 2
}

# fail MESSAGE [LOG]: reports the current run's failure, with the end of the log that explains it.
fail() {
    printf 'capture.sh: %s: %s\n' "$run" "$1" >&2
    if [ $# -gt 1 ]; then tail -n 20 "$2" | sed 's/^/    /' >&2; fi
    exit 1
}

# Options

# names LINES, and lookup NAME LINES, read the two sides of NAME=VALUE lines.
names() { printf '%s' "$1" | sed 's/=.*//'; }
lookup() { printf '%s' "$2" | awk -v key="$1=" 'index($0, key) == 1 { print substr($0, length(key) + 1) }'; }

# check_pair OPTION PAIR EARLIER_LINES
check_pair() {
    case $2 in
        *"$newline"*) refuse "$1 must be one line" ;;
        ?*=?*) ;;
        *) refuse "$1 needs NAME=VALUE, not '$2'" ;;
    esac
    case ${2%%=*} in
        '' | [.-]* | *[!A-Za-z0-9._-]*) refuse "'${2%%=*}' cannot name an arm; use letters, digits, '.', '_' and '-'" ;;
    esac
    [ -z "$(lookup "${2%%=*}" "$3")" ] || refuse "$1 names '${2%%=*}' twice"
}

check_count() {
    case $2 in
        '' | 0* | *[!0-9]*) refuse "$1 needs a whole number above zero, not '$2'" ;;
    esac
}

set_option() {
    case $1 in
        --arm) check_pair "$1" "$2" "$arms"; arms=$arms$2$newline ;;
        --commit) check_pair "$1" "$2" "$commits"; commits=$commits$2$newline ;;
        --runs) check_count "$1" "$2"; runs=$2 ;;
        --ready-timeout) check_count "$1" "$2"; ready_timeout_s=$2 ;;
        --frequency) check_count "$1" "$2"; frequency_hz=$2 ;;
        --ready) ready=$2 ;;
        --load) load=$2 ;;
        --warmup) warmup=$2 ;;
        --out) out=$2 ;;
        --call-graph) call_graph=$2 ;;
        --host) host=$2 ;;
        *) refuse "unknown option '$1'" ;;
    esac
}

parse_options() {
    while [ $# -gt 0 ]; do
        case $1 in
            -h | --help) usage; exit 0 ;;
            --no-profile) profile=no ;;
            --*=*) set_option "${1%%=*}" "${1#*=}" ;;
            --*)
                [ $# -gt 1 ] || refuse "'$1' is unknown or lacks its value"
                set_option "$1" "$2"
                shift
                ;;
            *) refuse "unexpected argument '$1'; quote each command" ;;
        esac
        shift
    done
}

check_options() {
    [ -n "$arms" ] || refuse '--arm is required'
    [ -n "$ready" ] || refuse '--ready is required'
    [ -n "$load" ] || refuse '--load is required'
    [ -n "$out" ] || refuse '--out is required'
    for arm in $(names "$commits"); do
        [ -n "$(lookup "$arm" "$arms")" ] || refuse "--commit names '$arm', which is not an arm"
    done
    for arm in $(names "$arms"); do
        [ ! -e "$out/$arm" ] || refuse "$out/$arm already exists; remove it or choose another --out"
    done
    for tool in perf setsid timeout ps gzip; do
        command -v "$tool" >/dev/null || refuse "$tool is not installed"
    done
}

# Processes. Each command gets a process group of its own, so that its children can be found.

# members GROUP: prints the group's live process ids, joined by commas.
members() {
    ps -A -o pgid= -o pid= -o stat= |
        awk -v group="$1" '$1 == group && $3 !~ /^Z/ { printf "%s%s", comma, $2; comma = "," }'
}

# stop GROUP: asks the group to end, and insists after five seconds.
stop() {
    [ -n "$1" ] || return 0
    kill -s TERM -- "-$1" 2>/dev/null || true
    tenths=0
    while [ -n "$(members "$1")" ]; do
        tenths=$((tenths + 1))
        if [ "$tenths" -eq 50 ]; then kill -s KILL -- "-$1" 2>/dev/null || break; fi
        sleep 0.1
    done
}

clean_up() {
    trap '' HUP INT TERM
    stop "$job"
    stop "$server"
    job='' server=''
    rm -rf "$scratch"
}

# run_job COMMAND...: logs to job.log. Unlike a foreground command, `wait` lets a trap run at once.
run_job() {
    setsid "$@" >"$scratch/job.log" 2>&1 &
    job=$!
    job_status=0
    wait "$job" || job_status=$?
    stop "$job"
    job=''
    return "$job_status"
}

is_ready() { run_job timeout "$ready_timeout_s" sh -c "$ready"; }

check_server() {
    kill -s 0 "$server" 2>/dev/null || fail "the server exited $1" "$scratch/server.log"
}

start_server() {
    # Otherwise the load would go to a stranger while perf watched an idle process.
    if is_ready; then fail '--ready succeeds before the server has started; is another one running?'; fi
    setsid sh -c "$1" >"$scratch/server.log" 2>&1 &
    server=$!
    deadline_s=$(($(date +%s) + ready_timeout_s))
    until is_ready; do
        check_server 'before it was ready'
        [ "$(date +%s)" -le "$deadline_s" ] ||
            fail "the server was not ready after $ready_timeout_s s" "$scratch/server.log"
        sleep 0.1
    done
    check_server 'before the load; it must stay in the foreground'
}

# One run

warm_up() {
    [ -n "$warmup" ] || return 0
    run_job sh -c "$warmup" || true
    check_server 'during the warm-up'
    [ "$job_status" -eq 0 ] || fail "the warm-up failed with status $job_status" "$scratch/job.log"
}

# perf watches the server for as long as its own child, the load, runs. Not every perf passes on
# that child's status, so the status goes through a file.
measure() {
    pids=$(members "$server")
    rm -f "$scratch/load.status" "$scratch/perf.data"
    # shellcheck disable=SC2016 # the inner shell expands these
    set -- sh -c 'sh -c "$1" >"$2/run/load.txt"; echo $? >"$2/load.status"' sh "$load" "$scratch"
    set -- perf stat -x, -o "$scratch/run/perf-stat.csv" -p "$pids" -- "$@"
    if [ "$profile" = yes ]; then
        set -- perf record -e cpu-clock -F "$frequency_hz" --call-graph "$call_graph" \
            --no-buildid-cache -o "$scratch/perf.data" -p "$pids" -- "$@"
    fi
    run_job env LC_ALL=C "$@" || true

    check_server 'during the load'
    if [ "$job_status" -ne 0 ] || [ ! -s "$scratch/load.status" ]; then
        fail 'perf failed' "$scratch/job.log"
    fi
    read -r load_status <"$scratch/load.status"
    if [ "$load_status" -ne 0 ]; then
        cat "$scratch/run/load.txt" >>"$scratch/job.log"
        fail "the load failed with status $load_status" "$scratch/job.log"
    fi
}

write_stacks() {
    perf script -i "$scratch/perf.data" --no-inline -F comm,tid,time,period,event,ip,sym,dso \
        >"$scratch/run/perf-script.txt" 2>"$scratch/job.log" || fail 'perf script failed' "$scratch/job.log"
    [ -s "$scratch/run/perf-script.txt" ] || fail 'perf took no samples; does the load reach this server?'
    gzip -9 -n "$scratch/run/perf-script.txt"
}

# capture_run ARM ROUND
capture_run() {
    run=$1/run-$2
    echo "$run" >&2
    mkdir "$scratch/run"
    start_server "$(lookup "$1" "$arms")"
    warm_up
    measure
    stop "$server"
    server=''
    # Only now, because some runtimes write the names of their JIT code as they exit.
    if [ "$profile" = yes ]; then write_stacks; fi
    commit=$(lookup "$1" "$commits")
    printf 'cpus=%s host=%s%s\n' "$(getconf _NPROCESSORS_ONLN)" "$host" "${commit:+ commit=$commit}" \
        >"$scratch/run/capture.txt"
    mkdir -p -- "$out/$1"
    mv -- "$scratch/run" "$out/$run"
}

reversed() {
    result=''
    for word in $1; do result="$word $result"; done
    echo "$result"
}

parse_options "$@"
check_options
mkdir -p -- "$out"
scratch=$(mktemp -d)
trap clean_up EXIT
# Cleaning up before `exit` means that a second signal cannot cut the EXIT trap short.
trap 'clean_up; exit 129' HUP
trap 'clean_up; exit 130' INT
trap 'clean_up; exit 143' TERM

order=$(names "$arms")
round=1
while [ "$round" -le "$runs" ]; do
    for arm in $order; do capture_run "$arm" "$round"; done
    order=$(reversed "$order")
    round=$((round + 1))
done

#!/bin/sh
# Records servers in turns with `profsum record`, adds perf's counters, and makes no report.
set -eu

usage() {
    cat <<'END'
Usage: capture.sh --arm NAME=COMMAND... --ready COMMAND --load COMMAND --out DIR [OPTION...]

Runs `profsum record --schedule turns`, and prints no report. It takes profsum from
$PROFSUM, from PATH, or from ../build beside this script.

  --arm NAME=COMMAND    a server; once per arm
  --ready COMMAND       succeeds when the server can take load, and not before it starts
  --load COMMAND        the load generator
  --out DIR             where runs go; it must hold no other captures
  --runs N              runs per arm (default 5)
  --warmup COMMAND      runs before each load, and is neither measured nor saved
  --ready-timeout N     seconds to wait for a server (default 30)
  --no-profile          count CPU time, but record no stacks
  --frequency N         samples per second (default 3999)
  --call-graph MODE     fp (default), or dwarf[,BYTES] for code without frame pointers
  --commit NAME=SHA     the commit that an arm was built from
  --host NAME           the machine's name in capture.txt (default: uname -n)
  -h, --help            print this text

Where perf works, each run also gets perf-stat.csv: the server's counters during the load.
Exits with 0 when every run is saved, 1 when a run fails and 2 on wrong usage.

Example:
  capture.sh --arm 'baseline=./old 8080' --arm 'candidate=./new 8080' \
      --ready 'curl -fs http://127.0.0.1:8080/health' \
      --load 'wrk -d10s --latency http://127.0.0.1:8080/' --out captures
END
}

refuse() {
    printf 'capture.sh: %s (see --help)\n' "$1" >&2
    exit 2
}

# Options are taken from the front of the arguments, and those for profsum are put at the back.
arm='' ready='' load='' out='' runs=5
left=$#
while [ "$left" -gt 0 ]; do
    option=$1
    shift
    left=$((left - 1))
    case $option in
        -h | --help) usage; exit 0 ;;
        --no-profile) set -- "$@" "$option"; continue ;;
        --*=*) value=${option#*=} option=${option%%=*} ;;
        --*)
            [ "$left" -gt 0 ] || refuse "'$option' is unknown or lacks its value"
            value=$1 left=$((left - 1))
            shift
            ;;
        *) refuse "unexpected argument '$option'; quote each command" ;;
    esac
    case $option in
        --ready) ready=$value ;;
        --load) load=$value ;;
        --out) out=$value ;;
        --runs) runs=$value ;;
        --arm) arm=$value; set -- "$@" "$option=$value" ;;
        --warmup) if [ -n "$value" ]; then set -- "$@" "$option=$value"; fi ;;
        --ready-timeout | --frequency | --call-graph | --commit | --host) set -- "$@" "$option=$value" ;;
        *) refuse "unknown option '$option'" ;;
    esac
done
[ -n "$arm" ] || refuse '--arm is required'
[ -n "$ready" ] || refuse '--ready is required'
[ -n "$load" ] || refuse '--load is required'
[ -n "$out" ] || refuse '--out is required'

profsum=${PROFSUM:-$(command -v profsum || echo "$(dirname "$0")/../build/profsum")}
command -v "$profsum" >/dev/null || refuse 'profsum is not installed; set PROFSUM to its path'

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CAPTURE_SCRATCH="$scratch" CAPTURE_READY="$ready" CAPTURE_LOAD="$load"

# profsum exits with 2 for wrong usage and for a failed run alike. The first command that it runs is
# --ready, so that leaves a mark which tells the two apart.
# shellcheck disable=SC2016 # the commands' own shells expand these
ready=': >"$CAPTURE_SCRATCH/started"; exec sh -c "$CAPTURE_READY"'

# Not every perf passes on its child's status, so the load's status goes through a file.
if perf stat -o /dev/null -p $$ -- true >/dev/null 2>&1; then
    load=$(
        cat <<'END'
echo 1 >"$CAPTURE_SCRATCH/status"
perf stat -x, -o "$PROFSUM_RUN/perf-stat.csv" -p "$PROFSUM_PIDS" -- \
    sh -c 'sh -c "$CAPTURE_LOAD"; echo $? >"$CAPTURE_SCRATCH/status"' &&
    exit "$(cat "$CAPTURE_SCRATCH/status")"
END
    )
fi

# In the background, since only `wait` lets a trap run at once.
year_s=31536000
"$profsum" record --schedule turns --timeout "$year_s" --runs="$runs" --out="$out" \
    --ready="$ready" --load="$load" "$@" >/dev/null &
recorder=$!

# stop STATUS
stop() {
    trap '' HUP INT TERM
    kill "$recorder" 2>/dev/null || true
    wait "$recorder" || true
    exit "$1"
}
trap 'stop 129' HUP
trap 'stop 130' INT
trap 'stop 143' TERM

if ! wait "$recorder"; then
    if [ -e "$scratch/started" ]; then exit 1; fi
    exit 2
fi

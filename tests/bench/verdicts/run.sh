#!/bin/sh
# Measures how well `profsum record` judges real programs beside a busy neighbour, and prints the
# tables of docs/verdicts.md.
#
#   tests/bench/verdicts/run.sh PROFSUM [check|elapsed|noise|gates|bias|own]...
#
# PYTHON names the interpreter. REPORTS names a directory
# in which to keep each recording's JSON. OTHER names a second profsum for the part `own` to measure.
# TRIALS is the number of changes of each kind in the part `check`.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
profsum=$(realpath "$1")
other=${OTHER:+$(realpath "$OTHER")}
shift
[ $# -gt 0 ] || set -- check elapsed noise gates bias own
for part; do
    case $part in
    check | elapsed | noise | gates | bias | own) ;;
    *) echo "bench: no part is called '$part'" >&2 && exit 2 ;;
    esac
done
tools='cc javac jq node'
[ "$*" = own ] || tools="$tools git go hyperfine perf wrk"
for tool in $tools "${PYTHON:=python3}"; do
    command -v "$tool" >/dev/null || { echo "bench: $tool is missing; see docs/verdicts.md" >&2 && exit 2; }
done
# A version manager's wrapper would be measured with the program.
python=$("$PYTHON" -c 'import sys; print(sys.executable)')

scratch=$(mktemp -d) neighbour='' server='' sleepers=''
trap 'kill $neighbour $server $sleepers 2>/dev/null || :; rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM
mkdir -p "${REPORTS:=$scratch/reports}"
reports=$(realpath "$REPORTS")
cd "$scratch"

cc -O2 -g -fno-omit-frame-pointer -o orders-c "$here/orders.c"
cc -O2 -g -fno-omit-frame-pointer -o server "$here/../../../examples/server/server.c" -lz
cc -O2 -g -pthread -o shapes "$here/shapes.c"
cc -O2 -o neighbour "$here/neighbour.c"
[ "$*" = own ] || go build -o orders-go "$here/orders.go"
javac -d . "$here/Orders.java"
cp "$here/orders.js" "$here/orders.py" .

workloads='C server Go Node Python Java'

# command_of WORKLOAD: at a size of 20, each program takes about a third of a second.
command_of() {
    # shellcheck disable=SC2016 # for the arm's shell
    case $1 in
    C) echo "$scratch/orders-c $((70 * size)) 0" ;;
    server) echo './server $PROFSUM_PORT' ;;
    Go) echo "$scratch/orders-go $((5 * size))" ;;
    Node) echo "node $scratch/orders.js $((4 * size))" ;;
    Python) echo "'$python' $scratch/orders.py $((4 * size))" ;;
    Java) echo "java -cp $scratch Orders $size" ;;
    esac
}

# record NAME FLAG...: leaves the captures in $scratch/captures, and the report, with the seconds
# that it took, in $reports/NAME.json.
record() {
    report=$reports/$1.json
    shift
    rm -rf "$scratch/captures"
    start_ms=$(date +%s%3N) status=0
    "$profsum" "${verb:-record}" --out "$scratch/captures" --format json "$@" >"$scratch/json" 2>"$scratch/log" || status=$?
    case $status in
    0 | 1 | 3) ;;
    *) cat "$scratch/log" >&2 && exit 2 ;;
    esac
    jq --argjson ms $(($(date +%s%3N) - start_ms)) '.seconds = $ms / 1000' "$scratch/json" >"$report"
}

# record_pair NAME BASELINE CANDIDATE FLAG...
record_pair() {
    name=$1 baseline=$2 candidate=$3
    shift 3
    record "$name" --arm "baseline=$baseline" --arm "candidate=$candidate" "$@"
}

# record_identical NAME WORKLOAD FLAG...
record_identical() {
    name=$1 workload=$2
    shift 2
    # shellcheck disable=SC2016 # for the load's shell
    [ "$workload" != server ] || set -- --load 'wrk -t1 -c4 -d1s http://127.0.0.1:$PROFSUM_PORT/products/1' "$@"
    record_pair "$name" "$(command_of "$workload")" "$(command_of "$workload")" "$@"
}

# row TITLE CELLS FILE...: CELLS is a jq filter on the array of the files' documents.
row() {
    title=$1 cells=$2
    shift 2
    jq -rs -L "$here" --arg title "$title" "include \"figures\"; [\$title, ($cells)] | row" "$@"
}

start_neighbour() {
    ./neighbour &
    neighbour=$!
}

# shellcheck source=tests/bench/verdicts/parts.sh
. "$here/parts.sh"
# shellcheck source=tests/bench/verdicts/check.sh
. "$here/check.sh"

for part; do
    case $part in own | elapsed) ;; *) start_neighbour ;; esac
    part_start_s=$(date +%s) size=20
    "part_$part"
    kill "$neighbour"
    neighbour=''
    printf '\n%s took %s s; load average %s.\n\n' "$part" $(($(date +%s) - part_start_s)) "$(cut -d' ' -f2 /proc/loadavg)"
done

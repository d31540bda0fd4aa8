#!/bin/sh
# Tests that profsum check names the edited line, for each cost and for Python and Node. The recipes'
# test does so for Go, Rust and Java. It needs perf events, and root for the stacks of native waits.
# shellcheck disable=SC2016 # backticks are meant as text
set -u
project=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/expect.sh
. "$project/tests/expect.sh"
# shellcheck source=tests/record/harness.sh
. "$project/tests/record/harness.sh"
python=$(python3 -c 'import sys; print(sys.executable)')

# change FILE SCRIPT: commits a program of tests/causes, and edits it with sed.
change() {
    git init -q -b main project
    cd project || exit
    cp "$project/tests/causes/$1" .
    commit start
    sed -i "$2" "$1"
}

# run_check QUANTITY FLAG...: only that quantity's gate can fail.
run_check() {
    gate="$1 <= +25% vs baseline"
    shift
    "$PROFSUM" record --against main --out "$CASE/out" --runs 3 --confidence 80 --gate "$gate" --format json \
        --markdown "$CASE/report.md" --html "$CASE/page.html" "$@" >"$CASE/stdout" 2>"$CASE/stderr"
    status=$?
}

cause() {
    jq -r 'first(.gates[] | select(.verdict == "fail")).causes[0] | "\(.name) \(.repository_file):\(.line) \(.diff_match)"' "$CASE/stdout"
}

# line_of FILE TEXT
line_of() { echo "$1:$(grep -n -F -m 1 "$2" "$1" | cut -d : -f 1)"; }
says() { check "says '$1'" 1 "$(grep -c -F -m 1 -e "$1" "$CASE/report.md")"; }
build='cc -O2 -g -fno-toplevel-reorder -pthread -o shop shop.c'

scenario 'more work in the C library, under a deep recursion'
change shop.c 's/format_price(1)/format_price(6)/'
run_check cpu_us_per_req --build "$build" --run './shop print' --schedule together
ends 1
check 'is its edited caller' "print_prices $(line_of shop.c 'format_price(6)') line" "$(cause)"
check 'has whole stacks' '' "$(jq -r '.doubts[] | select(.text | test("callers")).text' "$CASE/stdout")"

scenario 'an edited macro'
change shop.c 's/define MIX_STEPS 1/define MIX_STEPS 6/'
run_check cpu_us_per_req --build "$build" --run './shop mix' --schedule together
check 'is the function that uses it through another' "mix_all $(line_of shop.c '= MIX(') macro" "$(cause)"

scenario 'no debug information'
change shop.c 's/format_price(1)/format_price(6)/'
run_check cpu_us_per_req --build 'cc -O0 -pthread -o shop shop.c' --run './shop print' --schedule together
check 'still has its function' "print_prices $(line_of shop.c 'format_price(6)') function" "$(cause)"
says 'build it with `-g`'

# names_wait FUNCTION TEXT
names_wait() {
    if [ "$(id -u)" = 0 ] || [ "$(cat /proc/sys/kernel/perf_event_paranoid)" -le 1 ]; then
        check 'is where it waits' "$1 $(line_of shop.c "$2")" "$(cause | cut -d ' ' -f 1-2)"
        check 'alone' 1 "$(jq '.gates[0].causes | length' "$CASE/stdout")"
    else
        says 'kernel.perf_event_paranoid'
    fi
}

scenario 'a sleep beside a watchdog'
change shop.c 's/pause_ms(0)/pause_ms(30)/'
run_check wall_us_per_req --build "$build" --run './shop send'
names_wait send_batches 'pause_ms(30)'
check 'has a flame graph' 1 "$(grep -c -m 1 'the time that threads waited' "$CASE/page.html")"

scenario 'workers that take turns'
change shop.c 's/take_turns(false)/take_turns(true)/'
run_check wall_us_per_req --build "$build" --run './shop pack'
if [ "$(nproc)" -gt 1 ]; then
    names_wait pack_parcels 'take_turns(true)'
fi

scenario 'memory that is kept, where as much was freed before'
change shop.c 's/free(copy);/kept = copy;/'
run_check rss_peak_bytes --build "$build" --run './shop copy'
check 'is where it is touched' "copy_pages $(line_of shop.c 'memset(copy')" "$(cause | cut -d ' ' -f 1-2)"
check 'in bytes' true "$(jq '.gates[0].causes[0].change / 1048576 | . > 22 and . < 30' "$CASE/stdout")"

scenario "one of a harness's benchmarks"
change shop.c 's/format_price(1)/format_price(6)/'
run_check wall_us_per_req --build "$build" --run './shop harness' --schedule turns
check 'has its cause' "print_prices $(line_of shop.c 'format_price(6)') line" "$(cause)"

# The program stands in for a processor: it is slower for `misaligned`, but not under Valgrind.
moved='s/^#define USAGE.*/#define USAGE puts("a"), puts("b"), puts("c"), puts("d"), puts("e")/'
scenario 'code that only moved'
change shop.c "$moved; s/misaligned = 0/misaligned = 1/"
run_check cpu_us_per_req --build "$build" --run './shop sum' --gate 'wall_us_per_req <= +30% vs baseline'
ends 0
says 'only because its code moved'
"$PROFSUM" "$CASE/out" --confidence 80 --gate 'cpu_us_per_req <= +25% vs baseline' --strict >/dev/null
check 'passes in a later report too' 0 $?

scenario 'moved code that does more work'
change shop.c "$moved; s/extra_sums = 0/extra_sums = 1/"
run_check cpu_us_per_req --build "$build" --run './shop sum' --schedule together
ends 1 'counting its work'

scenario 'changed code with as many instructions'
change shop.c "$moved; s/misaligned = 0/misaligned = 1/; s/sum ^ i/sum - i/"
run_check cpu_us_per_req --build "$build" --run './shop sum' --schedule together
ends 1
check 'needs no count' 0 "$(grep -c 'counting its work' "$CASE/stderr")"

scenario 'moved code that Valgrind cannot run'
change shop.c "$moved; s/misaligned = 0/misaligned = 1/"
mkdir ../bin
printf '#!/bin/sh\nexit 1\n' >../bin/valgrind
chmod +x ../bin/valgrind
PATH=$CASE/bin:$PATH run_check cpu_us_per_req --build "$build" --run './shop sum' --schedule together
ends 1 'valgrind cannot run'
says '-falign-functions=64'

scenario 'Python, with its own path and sitecustomize'
change shop.py 's/range(1)\]/range(12)]/'
mkdir "$CASE/site"
echo 'import sys; sys.CURRENCY = "EUR"' >"$CASE/site/sitecustomize.py"
run_check cpu_us_per_req --run "PYTHONPATH='$CASE/site' '$python' shop.py site" --schedule together
ends 1
check 'has its line' "price $(line_of shop.py 'range(12)') line" "$(cause)"

scenario "a sleep in one of Python's threads"
change shop.py 's/sleep(0)/sleep(0.2)/'
run_check wall_us_per_req --run "'$python' shop.py"
check 'has its line' "send $(line_of shop.py 'sleep(0.2)') line" "$(cause)"

scenario 'Node'
change shop.js 's/const times = 1;/const times = 8;/'
run_check cpu_us_per_req --run 'node shop.js' --schedule together
ends 1
check 'has its function' 'price shop.js' "$(cause | cut -d : -f 1)"

scenario 'a wait in Node'
change shop.js 's/const pauseMs = 0;/const pauseMs = 200;/'
run_check wall_us_per_req --run 'node shop.js'
check 'has its function' 'send shop.js' "$(cause | cut -d : -f 1)"

finish check-causes

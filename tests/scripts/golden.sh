#!/bin/sh
# Compares the comment, the terminal report and the page's text for six outcomes with tests/golden.
# --refresh rewrites those files.
set -u
project=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/expect.sh
. "$project/tests/expect.sh"
mode=${1:-}

# runs DIRECTORY MICROSECONDS ERRORS: five runs that differ a little, in which `render` costs that much.
runs() {
    for run in 1 2 3 4 5; do
        mkdir -p "$1/run-$run"
        noise=$((1000 + (run * 7 + $(printf %s "$1" | cksum | cut -d ' ' -f 1)) % 11))
        printf 'main;serve;%s %s\n' parse $((30 * noise)) send $((50 * noise)) render $(($2 * noise)) \
            >"$1/run-$run/cpu.folded"
        echo "requests=100000 errors=$3 cpu_s=$(((80 + $2) * noise))e-4" >"$1/run-$run/capture.txt"
    done
}

# The words of a page, a block to a line. Of a suite's other scenarios, all but six give only a title.
page_text() {
    tr '\n' ' ' | sed 's/<\(script\|style\|svg\)/\n&/g; s/<\/\(script\|style\|svg\)>/&\n/g' |
        grep -v '^<\(script\|style\|svg\)' |
        sed 's/<t[dh][ >]/ | &/g; s/<\(h[1-6]\|p\|tr\|li\|summary\|nav\|div\|figcaption\)[ >]/\n&/g; s/<[^>]*>/ /g' |
        sed 's/  */ /g; s/^ //; s/ $//' | grep . |
        awk '/^Method$/ { others = 0 } /^[^ ]* : .* against / { others++; print; next } others <= 6'
}

# golden NAME STATUS LINES ARGUMENT...: LINES is the most that the comment may have above its fold.
golden() {
    name=$1 wanted=$2 most=$3
    shift 3
    COLUMNS=100 "$PROFSUM" "$@" --format terminal --comment "$name.comment.md" --html page.html >"$name.terminal.txt"
    expect "$name: status" "$wanted" $?
    page_text <page.html >"$name.page.txt"
    lines=$(sed '/^<details/,$d' "$name.comment.md" | wc -l)
    expect "$name: $lines lines above the fold" 1 $((lines <= most))
    for file in "$name.comment.md" "$name.terminal.txt" "$name.page.txt"; do
        [ "$mode" != --refresh ] || cp "$file" "$project/tests/golden/"
        expect "$file" '' "$(diff "$project/tests/golden/$file" "$file" 2>&1)"
    done
}

ln -s "$project"/examples/before-after* "$project"/examples/heap* "$project/tests/fixtures/drift" .
runs failing/baseline 20 0
runs failing/candidate 5 60000
for i in $(seq 50); do
    runs "suite/page-$i/baseline" 20 0
    runs "suite/page-$i/candidate" $((i % 7 ? 20 : 10 + i)) 0
done

golden pass 0 3 before-after --gate 'cpu_us_per_req <= +10% vs baseline'
golden failure 1 15 before-after --rules before-after.rules
golden inconclusive 0 15 drift --gate 'cpu_us_per_req <= +5% vs baseline'
golden blocked 3 15 failing --gate 'cpu_us_per_req <= +5% vs baseline'
golden heap 1 15 heap --rules heap.rules
golden suite 1 15 suite --gate 'cpu_us_per_req <= +5% vs baseline'
finish golden

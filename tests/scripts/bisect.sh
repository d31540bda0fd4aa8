#!/bin/sh
# Tests profsum bisect on histories in which memory grows, since that is quick to judge.
# shellcheck disable=SC2016 # the commands' own shells expand their variables
set -u
project=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/expect.sh
. "$project/tests/expect.sh"
# shellcheck source=tests/record/harness.sh
. "$project/tests/record/harness.sh"
export GIT_AUTHOR_NAME=Test GIT_AUTHOR_EMAIL=test@example.com GIT_COMMITTER_NAME=Test GIT_COMMITTER_EMAIL=test@example.com

# grow SIZE...: commits each size in MiB, under that subject. One that is no number does not build.
grow() {
    [ -d .git ] || { git init -q -b main project && cd project || exit; }
    for size; do
        echo "$size" >size
        git add size
        git commit -q --allow-empty -m "Size $size"
    done
}

run_bisect() {
    "$PROFSUM" bisect "$@" --no-profile --runs 2 --confidence 60 --schedule turns --format json --markdown "$CASE/report.md" \
        --build 'note "$(git log -1 --format=%h)"; test "$(cat size)" -gt 0 && if [ "$(wc -l <"$CASE/events")" = "${STOP_AT:-}" ]; then kill -s TERM "$(cat "$CASE/pid")"; fi' \
        --run 'dd if=/dev/zero of=/dev/null count=1 bs="$(cat size)M"' --gate 'rss_peak_bytes <= +40% vs baseline' \
        --gate 'cpu_us_per_req <= +100000% vs baseline' --gate 'wall_us_per_req <= +100000% vs baseline' >"$CASE/stdout" 2>"$CASE/stderr" &
    echo $! >"$CASE/pid"
    wait $!
    status=$?
}

report() { jq -r "$1" "$CASE/stdout" | joined; }

scenario 'two culprits, and commits that do not build'
grow 4 4 8 8 broken broken 8 16 16
echo edited >size
run_bisect HEAD~8
ends 1 'passing over'
check 'names both' 'Size 8 Size 16' "$(report '.culprits[].subject')"
check 'by their ids' "$(git rev-parse HEAD~6 HEAD~1 | joined)" "$(report '.culprits[].commit')"
check 'with their sizes' true "$(report 'all(.culprits[]; .change_pct > 50 and .change_pct < 100)')"
check 'in words too' 1 "$(grep -c '`Size 16`: peak memory +' "$CASE/report.md")"
check 'and none was taken back' 0 "$(grep -c 'made up for some of it' "$CASE/report.md")"
check 'leaves the working tree alone' 'edited main' "$(cat size) $(git branch --show-current)"
run_bisect HEAD~6 HEAD~2
ends 0
check 'finds none where nothing rose' '0 1' "$(report '(.culprits | length), .steps')"
run_bisect HEAD~8 HEAD~3
ends 2 'the build of `candidate`'
run_bisect HEAD HEAD~2
ends 2 'must come after'

scenario 'an interruption'
grow 4 4 4 8 8
STOP_AT=5 run_bisect HEAD~4
ends 143 'goes on from'
: >"$CASE/events"
run_bisect HEAD~4
ends 1 'going on'
check 'repeats no step' 0 "$(grep -c "$(git log -1 --format=%h HEAD~4)" "$CASE/events")"
check 'and finds the culprit' "$(git rev-parse HEAD~1)" "$(report '.culprits[].commit')"

scenario 'a creep'
grow 10 13 17
run_bisect HEAD~2
ends 1
check 'has no culprit' '0 2' "$(report '(.culprits | length), .creeps[0].commits')"

scenario 'a rise that was partly taken back'
grow 4 32 8
run_bisect HEAD~2
check 'is said to be' 1 "$(grep -c '`Size 32`.*made up for some of it' "$CASE/report.md")"

scenario 'a merge'
grow 4
git checkout -q -b branch
grow 4 8 8
git checkout -q main
git commit -q --allow-empty -m Other
git merge -q --no-ff -m Merge branch
run_bisect HEAD~2
check "gives way to its branch's commit" "$(git rev-parse branch~1 main | joined)" "$(report '.culprits[] | .commit, .merge')"

finish bisect

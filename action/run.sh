#!/bin/sh
# Runs profsum on the action's inputs. Its status becomes an output, so that the comment is written
# whatever the verdict; the action's last step exits with it.
set -eu
# shellcheck source=action/log.sh
. "$(dirname "$0")/log.sh"
# shellcheck source=action/task.sh
. "$(dirname "$0")/task.sh"

# Lists have one item to a line, and only the captures are expanded as wildcards.
IFS='
'
set -f

refuse() {
    annotate error "$1"
    set_output verdict error
    set_output status 2
    exit 0
}

is_recording() { [ "$task" != captures ]; }

has_own_gates() { [ -n "$(items "$INPUT_RULES$INPUT_GATES")" ] || has_flag '--(gate|rules)(=.*)?'; }

check_inputs() {
    if is_recording; then
        [ -z "$INPUT_SNAPSHOT" ] || refuse 'The input "snapshot" saves captures that exist; give it a step of its own'
        [ "$(items "$INPUT_CAPTURES" | wc -l)" -le 1 ] || refuse 'The input "captures" takes one directory to record into'
        [ "$task" != arms ] || [ -z "$INPUT_AGAINST$INPUT_SHARE" ] ||
            refuse 'The input "arms" does not go with "against" or "share"; use "run"'
        [ "$task" = project ] || [ -z "$(items "$INPUT_BENCHMARKS")" ] ||
            refuse 'The input "benchmarks" chooses from profsum.rules, so it does not go with "run" or "arms"'
    else
        [ -z "$INPUT_AGAINST$INPUT_SHARE$INPUT_BUILD$INPUT_LOAD$INPUT_READY$INPUT_WARMUP$INPUT_SCHEDULE" ] ||
            refuse 'The input "run", "arms" or "benchmarks" is needed to record into "captures"'
        [ -n "$(items "$INPUT_CAPTURES")" ] || refuse 'The input "captures" is empty, so there is nothing to save'
    fi
    case $INPUT_ALLOW_PERF_EVENTS in
        true | false) ;;
        *) refuse 'The input "allow-perf-events" takes true or false' ;;
    esac
    case $INPUT_COMMENT in
        true | false | on-problem) ;;
        *) refuse 'The input "comment" takes true, false or on-problem' ;;
    esac
    case $INPUT_COMMENT_ID in
        '' | *[!A-Za-z0-9_./-]* | *--*)
            refuse 'The input "comment-id" takes letters, digits and _ . / -, without --'
            ;;
    esac
}

# run_profsum ARGUMENT...: adds the flags and the captures, and sets `status`.
# shellcheck disable=SC2046 # split at line ends
run_profsum() {
    set -- "$@" $(items "$INPUT_FLAGS") --
    set +f
    set -- "$@" $(items "$INPUT_CAPTURES")
    set -f
    status=0
    "$PROFSUM" "$@" 2>"$errors" || status=$?
}

summarize() { run_profsum summarize "$@"; }

# record ARGUMENT...: as run_profsum, but it shows progress as it comes. A command may have several lines.
# shellcheck disable=SC2046 # split at line ends
record() {
    captures=$(items "${INPUT_CAPTURES:-$reports.captures}")
    if [ "$task" = project ] || { [ "$task" = run ] && ! has_own_gates; }; then
        set -- check "$@"
    else
        set -- record "$@"
    fi
    # The merge base is found already, and a shallow clone may not show that it is one.
    if [ "$task" != arms ]; then set -- "$@" --against="$BASELINE_COMMIT" --exactly; fi
    for flag in "--run=$INPUT_RUN" "--build=$INPUT_BUILD" "--load=$INPUT_LOAD" \
        "--ready=$INPUT_READY" "--warmup=$INPUT_WARMUP" "--schedule=$INPUT_SCHEDULE"; do
        if [ -n "${flag#*=}" ]; then set -- "$@" "$flag"; fi
    done
    set -- "$@" --out="$captures" $(items "$INPUT_ARMS" --arm=) $(items "$INPUT_SHARE" --share=) \
        $(items "$INPUT_FLAGS" | sed '/^--exactly$/d') -- $(items "$INPUT_BENCHMARKS" | tr -s '[:blank:]' '\n')
    progress='^profsum: (building$|round [0-9]|warning: |sampling at |the --max-time |[0-9]+ finished round)|^  \| '
    echo 0 >"$reports.status"
    { "$PROFSUM" "$@" 2>&1 >"$reports.output" || echo $? >"$reports.status"; } |
        tee "$reports.log" | grep --line-buffered -E "$progress" || true
    grep -v -E "$progress" "$reports.log" >"$errors" || true
    cat "$reports.output"
    read -r status <"$reports.status"
    set_output captures "$captures"
}

# report FUNCTION: calls `summarize` or `record` with the flags of a report.
report() {
    # shellcheck disable=SC2046 # split at line ends
    "$1" --github --comment-id="$INPUT_COMMENT_ID" \
        --comment "$reports/comment.md" --junit "$reports/junit.xml" \
        --markdown "$reports/report.md" --json "$reports/report.json" --html "$reports/report.html" \
        $(items "$INPUT_RULES" --rules=) $(items "$INPUT_GATES" --gate=) \
        $(items "$INPUT_BASELINE" --baseline=)
}

# Without a comment of its own, an error would leave the last verdict standing.
report_error() {
    cause=$(head -n 1 "$errors" | cut -b -2000)
    cause=${cause:-"profsum ended with status $status"}
    annotate error "$cause"
    set_output verdict error
    set_output status "$status"
    printf '### ERROR: profsum made no report\n\n    %s\n' "$cause" >"$errors"
    cat "$errors" >>"$GITHUB_STEP_SUMMARY"
    printf '<!-- profsum:%s -->\n' "$INPUT_COMMENT_ID" | cat - "$errors" >"$reports/comment.md"
}

check_inputs
reports=$(mktemp -d "$RUNNER_TEMP/profsum.XXXXXX")
errors=$reports.errors

if [ -n "$INPUT_SNAPSHOT" ]; then
    run_profsum snapshot --output="$INPUT_SNAPSHOT"
    if [ "$status" -eq 0 ]; then set_output status 0; else report_error; fi
    exit 0
fi

if [ -n "$COMMITS_ERROR" ]; then
    printf '%s\n' "$COMMITS_ERROR" >"$errors"
    status=2
elif is_recording; then
    "$(dirname "$0")/perf-events.sh"
    report record
else
    report summarize
fi
case $status in
    0 | 1 | 3) cat "$errors" ;;
    *) report_error ;;
esac
set_output reports "$reports"
if [ "$INPUT_COMMENT" != false ]; then set_output comment "$reports/comment.md"; fi

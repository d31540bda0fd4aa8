#!/bin/sh
# Runs profsum on the action's inputs. Its status becomes an output, so that the comment is written
# whatever the verdict; the action's last step exits with it.
set -eu
# shellcheck source=action/log.sh
. "$(dirname "$0")/log.sh"

# Lists have one item to a line, and only the captures are expanded as wildcards.
IFS='
'
set -f

# items LIST [PREFIX]: the lines that are not blank, trimmed, each after the prefix.
items() {
    printf '%s\n' "$1" | sed -n "s/[[:space:]]*\$//; s/^[[:space:]]*\(.\)/${2:-}\1/p"
}

refuse() {
    annotate error "$1"
    set_output verdict error
    set_output status 2
    exit 0
}

check_inputs() {
    [ -n "$(items "$INPUT_CAPTURES")" ] || refuse 'The input "captures" is empty'
    case $INPUT_COMMENT in
        true | false) ;;
        *) refuse 'The input "comment" takes true or false' ;;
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

report() {
    # shellcheck disable=SC2046 # split at line ends
    run_profsum summarize --github --comment-id="$INPUT_COMMENT_ID" \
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

report
case $status in
    0 | 1 | 3) cat "$errors" ;;
    *) report_error ;;
esac
set_output reports "$reports"
if [ "$INPUT_COMMENT" = true ]; then set_output comment "$reports/comment.md"; fi

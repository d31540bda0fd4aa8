#!/bin/sh
# Usage: man.sh PROGRAM MANUAL_DIRECTORY
# Prints the man page, made from the program's --help so that the two cannot disagree.
set -eu
program=$1 manual=$2

# roff HEADING: turns one help text into a part of the page.
# shellcheck disable=SC2016 # the backticks mark code in the help
roff() {
    sed 's/\\/\\e/g; s/`\([^`]*\)`/\\fB\1\\fR/g' | awk -v heading="$1" '
        function code(text) { gsub(/-/, "\\-", text); gsub(/\047/, "\\(aq", text); gsub(/\^/, "\\(ha", text); return text }
        function prose(text) { gsub(/--/, "\\-\\-", text); return (text ~ /^[.\047]/ ? "\\&" : "") text }
        function end_list() { if (list == "Examples:") print ".EE\n.RE"; list = "" }
        sub(/^Usage: /, "") {
            print (heading ? ".SS " heading : ".SH SYNOPSIS") "\n.B " code($0)
            print heading ? ".PP" : ".SH DESCRIPTION"
            next
        }
        /^$/ { is_after_list = list != ""; end_list(); next }
        /^[A-Z][a-z ]*:$/ {
            list = $0
            if (!heading) print ".SH " toupper(substr(list, 1, length(list) - 1))
            else if (list != "Examples:") print ".PP\n" list
            if (list == "Examples:") print (heading ? ".PP\nExamples:\n" : "") ".RS 2\n.EX"
            next
        }
        list == "Examples:" { print code(substr($0, 3)); next }
        list {
            split(substr($0, 3), column, /  +/)
            if (column[1] != "") print ".TP\n.B " code(column[1])
            if (column[2] != "") print prose(column[2])
            next
        }
        is_after_list { exit } # where to find more help, which this page holds
        { print prose($0) }
        END { end_list() }'
}

version=$("$program" --version)
help=$("$program" --help)
cat <<END_OF_HEAD
.TH PROFSUM 1 "$(date -u -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}" +%F)" "$version" "User Commands"
.SH NAME
profsum \\- tell whether a change made a program slower or bigger
END_OF_HEAD
printf '%s\n' "$help" | roff ''
echo '.SH COMMANDS IN DETAIL'
for command in $(printf '%s\n' "$help" | sed -n '/^Commands /,/^$/s/^  \([a-z-]*\) .*/\1/p'); do
    "$program" "$command" --help | roff "$command"
done
cat <<END_OF_FOOT
.SH SEE ALSO
The manual, which covers capturing, rules, gates and CI, is in
.IR "$manual" .
END_OF_FOOT

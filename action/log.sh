# shellcheck shell=sh
# What the action's scripts take from the runner, and tell it.

# items LIST [PREFIX]: the lines that are not blank, trimmed, each after the prefix.
items() {
    printf '%s\n' "$1" | sed -n "s/[[:space:]]*\$//; s/^[[:space:]]*\(.\)/${2:-}\1/p"
}

# say TEXT: one line of the log, which holds no command for the runner.
say() {
    printf 'profsum: %s\n' "$(printf '%s' "$1" | tr '\r\n' '  ' | sed 's/##\[/## [/g')"
}

# annotate LEVEL TEXT: the text becomes one line that holds no command for the runner.
annotate() {
    printf '::%s title=profsum::%s\n' "$1" \
        "$(printf '%s' "$2" | tr '\r\n' '  ' | sed 's/%/%25/g; s/##\[/## [/g')"
}

# set_output NAME VALUE
set_output() {
    printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"
}

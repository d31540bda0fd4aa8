# shellcheck shell=sh
# What the action's scripts tell the runner.

# annotate LEVEL TEXT: the text becomes one line that holds no command for the runner.
annotate() {
    printf '::%s title=profsum::%s\n' "$1" \
        "$(printf '%s' "$2" | tr '\r\n' '  ' | sed 's/%/%25/g; s/##\[/## [/g')"
}

# set_output NAME VALUE
set_output() {
    printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"
}

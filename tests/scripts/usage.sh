#!/bin/sh
# Checks every command's help, and the man page and the completion that are made from it.
set -u
project=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/expect.sh
. "$project/tests/expect.sh"
export LC_ALL=C

# completions WORD...: what bash offers for the last of the words after "profsum".
completions() {
    bash -c '. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _profsum "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"' \
        "$project/packaging/completion.sh" "$PROFSUM" "$@"
}

# sorted WORDS
sorted() { echo "$1" | tr ' ' '\n' | sort -u | paste -s -d ' '; }

commands=$(completions help '')
expect 'the commands are those of the table' \
    "$(sorted "$(grep -o '&[A-Z]*_COMMAND' "$project/summarize/commands/commands.c" | sed 's/&\(.*\)_.*/\L\1/')")" \
    "$(sorted "$commands")"

"$project/packaging/man.sh" "$PROFSUM" /manual >page
expect 'the man page is well formed' '' "$(groff -man -ww -z page 2>&1)"
groff -man -Tascii -P-cbou -rLL=500n page | tr -s ' \n' '  ' >page.txt

for command in $commands; do
    "$PROFSUM" "$command" --help >help.txt
    flags=$(completions "$command" -)
    expect "$command completes its flags" "$(sorted "--help $(awk '/^  -/ { print $1 }' help.txt | xargs)")" "$(sorted "$flags" | xargs)"
    expect "$command has an example" yes "$(sed '1,/^Examples:/d' help.txt | grep -q "profsum" && echo yes)"
    expect "$command's examples use flags that exist" '' "$(
        sed -n "/^Examples:/,\$s/.*profsum $command //p" help.txt | sed 's/ [|>] .*//' | tr ' ' '\n' |
            grep -x -e '--\?[a-z][a-z-]*' | grep -vxF -e "$(echo "$flags" | tr ' ' '\n')"
    )"
    expect "the man page has all of $command's help" '' "$(
        sed '/^$/d; s/^Usage://' help.txt | tr -s ' ' | tr -d '`' | while read -r line; do
            grep -qF -e "$line" page.txt || echo "$line"
        done
    )"
done

"$PROFSUM" check --help | sed '1,/^What a gate can judge:/d' >gateable.txt
expect 'the help lists every built-in quantity' '' "$(
    "$PROFSUM" "$project/examples/before-after" --format json | jq -r '.arms[0].values | keys_unsorted[:20][]' |
        while read -r name; do grep -qw "$name" gateable.txt || echo "$name"; done
)"

mkdir 'such captures'
: >auto-like.rules
expect 'commands and directories' 'summarize such captures' "$(completions su)"
expect 'the default command' '--junit' "$(completions captures --jun)"
expect 'version' '--version' "$(completions --v)"
expect 'choices' 'json' "$(completions top --format j)"
expect 'choices after =' 'json' "$(completions top --format = j)"
expect 'packs and files' 'auto auto-like.rules' "$(completions captures --rules aut)"
expect 'packs alone' 'auto' "$(completions rules aut)"
expect 'templates' 'brief' "$(completions captures --comment-template br)"
expect 'a file' 'auto-like.rules' "$(completions captures --html aut)"
expect 'no file for a number' '' "$(completions captures --jobs '')"
expect 'an operand after a switch' 'such captures' "$(completions --paired suc)"

finish usage

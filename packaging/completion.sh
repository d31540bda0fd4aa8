# shellcheck shell=bash
# Bash completion for profsum. It asks the program for its commands, flags, packs and templates.
# shellcheck disable=SC2016 # the backticks are Markdown's

_profsum_commands() {
    "$1" --help | sed -n '/^Commands /,/^$/s/^  \([a-z-]*\) .*/\1/p'
}

# Lines of "FLAG [VALUE]".
_profsum_flags() {
    "$1" "$2" --help | awk -F '  +' '/^  -/ { print $2 }'
    echo --help
}

# The built-in rules or templates.
_profsum_built_in() {
    case $2 in
        rules) "$1" rules | sed -n 's/^| `\([^`]*\)`.*/\1/p' ;;
        templates) "$1" templates | sed -n '/^Built-in/s/[^`]*`\([^`]*\)`[^`]*/\1 /gp' ;;
    esac
}

_profsum() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 command=summarize commands value words='' files=true
    # Bash splits --flag=value into three words.
    if [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi
    commands=$(_profsum_commands "$program" 2>/dev/null)
    COMPREPLY=()
    [[ $commands ]] || return 0
    if ((COMP_CWORD > 1)) && grep -qxF -e "${COMP_WORDS[1]}" <<<"$commands"; then command=${COMP_WORDS[1]}; fi
    value=$(_profsum_flags "$program" "$command" | awk -v flag="$previous" '$1 == flag { print $2 }')

    if [[ $value == PACK* ]]; then
        words=$(_profsum_built_in "$program" rules)
    elif [[ $value && $previous == *template ]]; then
        words=$(_profsum_built_in "$program" templates)
    elif [[ $value == [[:lower:]]* ]]; then
        words=${value//|/ } files=false
    elif [[ $value ]]; then
        [[ $value =~ FILE|DIR|PATH|SNAPSHOT ]] || files=false
    elif [[ $word == -* ]]; then
        words=$(_profsum_flags "$program" "$command" | cut -d ' ' -f 1) files=false
        if ((COMP_CWORD == 1)); then words+=' --version'; fi
    elif ((COMP_CWORD == 1)); then
        words=$commands
    elif [[ ${COMP_WORDS[1]} == help ]]; then
        words=$commands files=false
    elif [[ $command == rules || $command == templates ]]; then
        words=$(_profsum_built_in "$program" "$command") files=false
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word"; $files && compgen -f -- "$word")
}

complete -o filenames -F _profsum profsum

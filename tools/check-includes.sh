#!/bin/sh
# Proves the layering in docs/architecture.md: folders use only earlier ones, each library stays in
# its folder, and no files use each other in a circle. X.c and X.h count as one file.
#
#   tools/check-includes.sh OBJECT...
#
# A file uses another if it includes it, or if its object needs a symbol that the other's defines.
set -eu

# Folders joined by commas are of one rank, and may not use each other.
ORDER='base classify input stats model symbols formats
    formats/profile,formats/load,formats/system,formats/harness formats/detect
    snapshot capture source measure align explain compare judge history experiment record bisect render report cli fetch mcp commands main'
LIBRARIES='pcre2=classify zlib=input zstd=input csv=input cjson=input,render libiberty=symbols
    elfutils=symbols gelf=symbols dwarf=symbols isa-l=input'

# Each of these two prints lines of "USER USED".
includes() {
    grep -rE --include='*.[ch]' '^#include ["<]' base classify summarize |
        sed -E 's/\.[ch]:#include "(.*)\.h".*/ \1/; s/\.[ch]:#include (<[^./>]*).*/ \1/'
}

links() {
    nm -A -P -g "$@" | awk '
        { match($1, /\/(base|classify|summarize)\/.*\.o:$/); file = substr($1, RSTART + 1, RLENGTH - 4) }
        !RSTART { next }
        $3 == "U" { needs[file, $2]; next }
        { home[$2] = file }
        END {
            for (need in needs) {
                split(need, part, SUBSEP)
                if (part[2] in home) print part[1], home[part[2]]
            }
        }'
}

uses=$({ includes && links "$@"; } | sed 's|summarize/||g' | sort -u)
status=0

echo "$uses" | ORDER=$ORDER LIBRARIES=$LIBRARIES awk '
    function folder(path) {
        while (!(path in rank) && sub(/\/[^\/]*$/, "", path)) continue
        return path
    }
    function refuse(why) { print $1 " may not use " $2 ": " why; status = 1 }
    BEGIN {
        for (i = split(ENVIRON["ORDER"], ranks); i > 0; i--)
            for (k = split(ranks[i], names, ","); k > 0; k--) rank[names[k]] = i
        for (i = split(ENVIRON["LIBRARIES"], rules); i > 0; i--) {
            split(rules[i], rule, "=")
            homes["<" rule[1]] = rule[2]
        }
    }
    { user = folder($1); used = folder($2) }
    !(user in rank) { refuse("its folder has no place in the order"); next }
    $2 in homes && !index("," homes[$2] ",", "," user ",") { refuse("that library belongs to " homes[$2]) }
    used in rank && user != used && rank[used] >= rank[user] { refuse(used " does not come before " user) }
    END { exit status }' >&2 || status=1

echo "$uses" | tsort >/dev/null || status=1
exit "$status"

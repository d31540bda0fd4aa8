#!/bin/sh
# Proves that includes point only up the table in docs/architecture.md.
set -eu

status=0

# allow FOLDER WHAT...: besides base and itself, FOLDER may include these folders and libraries.
allow() {
    folder=$1
    shift
    allowed="\"base/|\"$folder/"
    for name; do
        allowed="$allowed|[\"<](summarize/)?$name"
    done
    guarded='#include ("|<(pcre2|zlib|csv|cjson|libiberty))'
    if grep -rnE --include='*.[ch]' "$guarded" "$folder" | grep -vE "#include ($allowed)"; then
        echo "$folder may not include the above" >&2
        status=1
    fi
}

allow base
allow classify pcre2
allow summarize/input zlib csv.h cjson/
allow summarize/model
allow summarize/stats
allow summarize/formats input/ model/
allow summarize/capture formats/ input/ model/ classify/ libiberty/
allow summarize/analysis model/ stats/ classify/
allow summarize/report analysis/ model/ render/
allow summarize/render cjson/
allow summarize/commands classify/ input/ model/ stats/ formats/ capture/ analysis/ report/ render/

if grep -n '#include "' summarize/main.c | grep -vE '"(base|summarize/(commands|render))/'; then
    echo "summarize/main.c may not include the above" >&2
    status=1
fi
exit "$status"

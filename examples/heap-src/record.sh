#!/bin/sh
# Remakes ../heap. Needs g++, gperftools and addr2line.
# BUILD_DIR is where the program is built; the profiles name it.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "${BUILD_DIR:=/opt/demo}"
cd "$BUILD_DIR"

# address_map HEAP: prints "0xaddress<TAB>name" for each address that has a name.
address_map() {
    sed -n 's/^ *[0-9].*\] @ //p' "$1" | tr ' ' '\n' | sort -u | while read -r address; do
        grep ' r-xp .* /' "$1" | while read -r range _ offset _ _ file; do
            start=$((0x${range%-*}))
            if [ $((address >= start && address < 0x${range#*-})) -eq 0 ]; then continue; fi
            # A return address lies just past its call. In these position-independent files,
            # code's file offsets equal its addresses.
            call=$(printf '%x' $((address - 1 - start + 0x$offset)))
            name=$(addr2line -f -C -e "$file" "$call" | head -n 1)
            [ "$name" = '??' ] || printf '%s\t%s\n' "$address" "$name"
        done
    done
}

record() {
    out=$here/../heap/$1
    shift
    g++ -std=c++17 -O0 -Wall -Wextra -fPIE -pie "$@" -o shop "$here/shop.cc" -ltcmalloc
    ./shop
    mkdir -p "$out"
    mv shop.0001.heap "$out/shop.heap"
    address_map "$out/shop.heap" >"$out/shop.symbols"
}
record baseline
record candidate -DCACHE_PAGES

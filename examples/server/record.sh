#!/bin/sh
# Remakes ../before-after. Needs gcc, zlib, perf, wrk and curl.
# BUILD_DIR is where the servers are built; the stacks name it.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
url=http://127.0.0.1:${PORT:=18080}
mkdir -p "${BUILD_DIR:=/opt/demo}"
cd "$BUILD_DIR"

# Both arms get the same file name, so that their modules compare equal. zlib is linked
# statically, because distributions strip the names of the shared library's inner functions.
build() {
    arm=$1
    shift
    mkdir -p "$arm"
    gcc -std=c17 -O1 -Wall -Wextra -fno-inline "$@" -o "$arm/server" "$here/server.c" -l:libz.a
}
build baseline
build candidate -DWIDE_ETAG

# zlib has no frame pointers, so only DWARF unwinding finds its callers.
wrk="wrk -t1 -c8 -H 'Accept-Encoding: gzip' $url/products/3"
rm -rf before-after
"$here/../capture.sh" \
    --arm "baseline=baseline/server $PORT" \
    --arm "candidate=candidate/server $PORT" \
    --ready "curl -fs --noproxy '*' $url/health" \
    --warmup "$wrk -d1s" \
    --load "$wrk -d5s --latency" \
    --call-graph dwarf,16384 \
    --runs 5 --host demo --out before-after
rm -rf "$here/../before-after"
mv before-after "$here/.."

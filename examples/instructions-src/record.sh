#!/bin/sh
# Remakes ../instructions. Needs gcc and valgrind.
# BUILD_DIR is where the program is built; the profiles name it.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "${BUILD_DIR:=/opt/demo}"
cd "$BUILD_DIR"
cp "$here/codec.c" .

record() {
    arm=$1
    shift
    gcc -std=c17 -O1 -g -Wall -Wextra -fno-inline "$@" -o codec codec.c
    # The loader's instruction count depends on the environment, so there is none.
    env -i "$(command -v valgrind)" -q --tool=callgrind --callgrind-out-file=callgrind.out ./codec
    mkdir -p "$here/../instructions/$arm"
    gzip -9 -n <callgrind.out >"$here/../instructions/$arm/callgrind.out.gz"
}
record baseline
record candidate -DCHECKSUM_BLOCKS

#!/bin/sh
# Usage: dist.sh VERSION DIRECTORY
# Makes the source tarball from the last commit, so the same commit gives the same bytes.
set -eu
name=profsum-$1 directory=$2

if [ ! -e .git ]; then
    echo 'The tarball is made from a git checkout, and this is none.' >&2
    exit 1
fi
git diff --quiet HEAD || echo 'Changes that are not committed are left out.' >&2
mkdir -p "$directory"
git -c tar.umask=022 archive --prefix="$name/" --output="$directory/$name.tar.gz" HEAD
echo "Wrote $directory/$name.tar.gz"

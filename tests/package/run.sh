#!/bin/sh
# Installs the last commit from a git clone, from its tarball and from its Debian package, and runs
# each installed program once the sources are gone. One build is gcc's and one is clang's.
set -eu
project=$(cd "$(dirname "$0")/../.." && pwd)
"$project/tools/deps.sh" clang dpkg-dev git man-db
make -s -C "$project" deps
# shellcheck source=tests/expect.sh
. "$project/tests/expect.sh"
unset BUILD DESTDIR MAKEFLAGS MAKELEVEL PREFIX
git -C "$project" diff --quiet HEAD || echo 'Changes that are not committed are not tested.'

# build DIRECTORY COMPILER ARGUMENT...
build() {
    directory=$1 compiler=$2
    shift 2
    make -C "$directory" -j "$(nproc)" CC="$compiler" CFLAGS=-O0 WERROR=1 "$@" >log 2>&1 || { cat log; exit 1; }
}

# check_installation NAME PREFIX
check_installation() {
    status=0
    "$2/bin/profsum" captures --rules "$2/share/doc/profsum/examples/ci/gates.rules" \
        --html report.html >report.md || status=$?
    expect "$1: finds the example's regression" '1 ## FAIL' "$status $(head -c 7 report.md)"
    expect "$1: and its cause" '' "$(grep -L checksum_body report.md report.html)"
    rm report.md report.html
    expect "$1: has the manual's examples" '' "$(
        cd "$2/share/doc/profsum" && grep -oh 'examples/[[:alnum:].-]*[[:alnum:]]' "$project"/docs/*.md | sort -u | xargs ls -d 2>&1 >/dev/null
    )"
    expect "$1: has the changelog" '# Changelog' "$(head -n 1 "$2/share/doc/profsum/CHANGELOG.md")"
    expect "$1: has a man page" PROFSUM "$(man -M "$2/share/man" profsum | head -c 7)"
    expect "$1: has completion" _profsum "$(
        bash -c '. "$0" && complete -p profsum' "$2/share/bash-completion/completions/profsum" | grep -o _profsum
    )"
    expect "$1: everyone can read it" '' "$(find "$2/bin" "$2/share" ! -perm -o=r -o -perm /go=w)"
}

umask 077
git clone -q "$project" clone
cp -R clone/tests/fixtures/drift captures
build clone gcc install dist deb "PREFIX=$scratch/from a clone"
mv clone/build/*.deb package.deb
tar -xzf clone/build/profsum-*.tar.gz
mv profsum-* unpacked
# Without its recommended packages, Debian's clang lacks the sanitizers' runtime and headers.
mkdir -p resources/include
ln -s "$(clang -print-resource-dir)"/include/* resources/include
rm -f resources/include/sanitizer
build unpacked "clang -resource-dir '$scratch/resources'" install "DESTDIR=$scratch/stage" PREFIX=/opt/profsum
dpkg-deb --extract package.deb root

# The action builds in the same way, and finds nothing left to do here.
GITHUB_ACTION_PATH=$scratch/clone GITHUB_OUTPUT=outputs GITHUB_PATH=path INPUT_PROGRAM='' clone/action/build.sh >log
expect 'the action names its program' "program=$(cat path)/profsum" "$(cat outputs)"
expect 'which runs' "profsum $(dpkg-deb --field package.deb Version)" "$("$(cat path)/profsum" --version)"

# Only what `make uninstall` needs is kept.
mkdir remover
mv unpacked/Makefile unpacked/packaging remover
rm -rf clone unpacked

check_installation clone "$scratch/from a clone"
check_installation tarball "$scratch/stage/opt/profsum"
check_installation package "$scratch/root/usr"

expect "clang's build runs the manual's examples" '' "$(
    cd "$project" || exit
    tests/run-cases.sh "$scratch/stage/opt/profsum/bin/profsum" docs/*.md >"$scratch/log" 2>&1 || cat "$scratch/log"
)"

expect 'the package depends on every library that it loads' '' "$(
    for library in $(objdump -p root/usr/bin/profsum | awk '$1 == "NEEDED" { print $2 }'); do
        dpkg-query -S "*/$library" | sed 's/:.*//' >owners
        dpkg-deb --field package.deb Depends | grep -qwFf owners || echo "$library"
    done
)"
expect 'apt can install it' 1 "$(apt-get --simulate --reinstall --no-install-recommends install ./package.deb | grep -c '^Inst profsum ')"
expect 'it recommends the programs that it runs' 'curl, git, valgrind' \
    "$(dpkg-deb --field package.deb Recommends)"
expect 'it credits libiberty' '' "$(grep -L libiberty root/usr/share/doc/profsum/copyright 2>&1)"

: >stage/opt/profsum/bin/other
build remover false uninstall "PREFIX=$scratch/from a clone"
build remover false uninstall "DESTDIR=$scratch/stage" PREFIX=/opt/profsum
expect 'uninstall removes its own files, and no other' stage/opt/profsum/bin/other \
    "$(find 'from a clone' stage ! -type d -o -path '*/share/*' -name 'profsum*')"

finish package

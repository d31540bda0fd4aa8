#!/bin/sh
# Tests tools/deps.sh against stand-ins for the package tools, as root and as another user.
set -u
project=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/expect.sh
. "$project/tests/expect.sh"

mkdir bin
ln -s "$(command -v grep)" "$(command -v env)" bin

# stand_in NAME SCRIPT
stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# deps USER_ID PACKAGE...: prints what it says and runs, and its status.
deps() {
    stand_in id "echo $1"
    shift
    { PATH=$scratch/bin "$project/tools/deps.sh" "$@" 2>&1; echo "exit $?"; } | paste -s -d ';'
}

install='apt-get install -y -qq --no-install-recommends'
expect 'another system' 'This is not Debian or Ubuntu; install the equivalents of: new;exit 0' "$(deps 0 new)"

stand_in dpkg-query 'case $* in *present) echo install ok installed ;; *removed) echo deinstall ok config-files ;; *) exit 1 ;; esac'
stand_in apt-get 'echo apt-get "$@"'
expect 'nothing is missing' 'exit 0' "$(deps 1000 present)"
expect 'root' "apt-get update -qq;$install new removed;exit 0" "$(deps 0 new present removed)"
expect 'no way to be root' 'Ask an administrator to run: apt-get install new;exit 1' "$(deps 1000 new present)"

stand_in sudo 'printf "sudo "; exec "$@"'
expect 'sudo' "sudo apt-get update -qq;sudo $install new;exit 0" "$(deps 1000 new)"

stand_in apt-get 'case $* in update*) exit 100 ;; esac; echo installed'
expect 'one broken source stops nothing' 'installed;exit 0' "$(deps 0 new)"
stand_in apt-get 'exit 100'
expect 'a failed installation' 'exit 100' "$(deps 0 new)"

# needed GOAL: the packages that `make deps GOAL` asks for.
needed() {
    MAKEFLAGS='' make -n -C "$project" -o all -o deb deps "$1" | grep '^tools/deps.sh'
}
expect 'only a package needs dpkg-dev' '1 0' "$(needed deb | grep -c dpkg-dev) $(needed all | grep -c dpkg-dev)"

finish deps

#!/bin/sh
# Usage: install.sh install|uninstall PROGRAM DESTDIR PREFIX
set -eu
umask 022
action=$1 program=$2 prefix=$4
# A shell leaves the tilde of `make install PREFIX=~/.local` as it is, unless it is bash.
case $prefix in \~ | \~/*) prefix=$HOME${prefix#\~} ;; esac
root=$3$prefix
packaging=$(dirname "$0")
project=$packaging/..

binary=$root/bin/profsum
man_page=$root/share/man/man1/profsum.1
completion=$root/share/bash-completion/completions/profsum
manual=$root/share/doc/profsum

# Installing starts with this too, so that no page of an older version stays.
rm -rf -- "$man_page" "$completion" "$manual"
if [ "$action" = uninstall ]; then
    rm -f -- "$binary"
    echo "Removed $binary"
    exit
fi

mkdir -p "${binary%/*}" "${man_page%/*}" "${completion%/*}" "$manual"
install -m 755 "$program" "$binary"
install -m 644 "$packaging/completion.sh" "$completion"
"$packaging/man.sh" "$program" "$prefix/share/doc/profsum/docs" >"$man_page"
cp -R "$packaging/copyright" "$project/CHANGELOG.md" "$project/docs" "$project/examples" "$manual"
chmod -R u=rwX,go=rX "$manual"
echo "Installed $binary"

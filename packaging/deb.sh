#!/bin/sh
# Usage: deb.sh VERSION PROGRAM DIRECTORY
# Makes a Debian package for the system that built the program. DEBFULLNAME and DEBEMAIL name its
# maintainer.
set -eu
umask 022
version=$1 program=$2 directory=$3

if ! command -v dpkg-shlibdeps >/dev/null; then
    echo 'dpkg-shlibdeps is missing; run: tools/deps.sh dpkg-dev' >&2
    exit 1
fi
architecture=$(dpkg --print-architecture)
maintainer="${DEBFULLNAME:-Local build} <${DEBEMAIL:-root@localhost}>"
: "${SOURCE_DATE_EPOCH:=$(git log -1 --format=%ct 2>/dev/null || date +%s)}"
export SOURCE_DATE_EPOCH

# dpkg-shlibdeps expects the layout of a source package.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
root=$scratch/debian/profsum
mkdir -p "$root/DEBIAN"
: >"$scratch/debian/control"

"$(dirname "$0")/install.sh" install "$program" "$root" /usr >/dev/null
strip --remove-section=.comment --remove-section=.note "$root/usr/bin/profsum"
cat >"$root/usr/share/doc/profsum/changelog" <<END_OF_LOG
profsum ($version) unstable; urgency=medium

  * Build of profsum $version.

 -- $maintainer  $(date -u -R -d "@$SOURCE_DATE_EPOCH")
END_OF_LOG
gzip -9 -n "$root/usr/share/man/man1/profsum.1" "$root/usr/share/doc/profsum/changelog"

depends=$(cd "$scratch" && dpkg-shlibdeps -O debian/profsum/usr/bin/profsum)
# shellcheck disable=SC2016 # dpkg-query expands these
libiberty=$(dpkg-query -W -f '${source:Package} (= ${source:Version})' "libiberty-dev:$architecture")
cat >"$root/DEBIAN/control" <<END_OF_CONTROL
Package: profsum
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk --apparent-size "$root/usr" | cut -f 1)
Depends: ${depends#shlibs:Depends=}
Recommends: curl, git, valgrind
Built-Using: $libiberty
Section: devel
Priority: optional
Description: reports and CI gates from profiles and benchmark captures
 profsum reads what profilers and load generators wrote, and says what a
 request costs, where the CPU goes, what changed, and whether the change is
 real. It writes Markdown, JSON, HTML and JUnit, and exits with a status that
 CI can act on.
END_OF_CONTROL
(cd "$root" && find usr -type f -exec md5sum {} + | LC_ALL=C sort -k 2 >DEBIAN/md5sums)

package=$directory/profsum_${version}_$architecture.deb
dpkg-deb --root-owner-group --build "$root" "$package" >/dev/null
echo "Wrote $package"

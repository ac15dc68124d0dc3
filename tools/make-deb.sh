#!/bin/sh
# usage: make-deb.sh STAGE VERSION FOLDER
# Turns an installation in STAGE/debian/hone/usr into a Debian package in FOLDER.
# Its maintainer is whoever builds it: DEBFULLNAME and DEBEMAIL, or else the account.
set -eu
umask 022

version=$2
folder=$(cd "$3" && pwd)
cd "$1"
tree=debian/hone

strip --strip-unneeded --remove-section=.comment "$tree"/usr/bin/* "$tree"/usr/lib/lua/*/*.so
strip --strip-debug --remove-section=.comment --enable-deterministic-archives "$tree"/usr/lib/*.a
mv "$tree/usr/share/doc/hone/CHANGELOG.md" "$tree/usr/share/doc/hone/NEWS"
gzip -9n "$tree"/usr/share/man/*/* "$tree/usr/share/doc/hone/NEWS"

maintainer="${DEBFULLNAME:-$(id -un)} <${DEBEMAIL:-$(id -un)@$(uname -n)}>"

cat >debian/changelog <<END
hone ($version) unstable; urgency=medium

  * Hone $version. NEWS.gz says what it brings.

 -- $maintainer  $(date -R -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")
END
gzip -9n <debian/changelog >"$tree/usr/share/doc/hone/changelog.gz"

cat >debian/control <<END
Source: hone
Section: science
Priority: optional
Maintainer: $maintainer

Package: hone
Architecture: any
Depends: \${shlibs:Depends}
Recommends: graphviz
Suggests: bash-completion, lua5.4, pkgconf, libdeflate-dev, libexpat1-dev, nettle-dev, zlib1g-dev
Description: toolbox for compositional verification
 Hone verifies concurrent systems without building their state space. Its
 tools generate, minimize, compose, compare and check labelled transition
 systems, with Lua for models and scripts.
 .
 The package also has the Lua module svl and the static C library libgraph.
 Linking with that library takes the suggested development packages.
END

mkdir "$tree/DEBIAN"
dpkg-shlibdeps --warnings=0 "$tree"/usr/bin/* "$tree"/usr/lib/lua/*/*.so
dpkg-gencontrol -P"$tree"
(cd "$tree" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums)

package=hone_${version}_$(dpkg --print-architecture).deb
dpkg-deb --root-owner-group --build "$tree" "$package" >/dev/null
mv "$package" "$folder"
echo "$3/$package"

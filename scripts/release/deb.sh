#!/usr/bin/env bash
# usage: deb.sh STAGE VERSION FOLDER
# Makes a Debian package in FOLDER of what `make install PREFIX=/usr` put in STAGE.
set -euo pipefail

stage=$1 version=$2 folder=$3
maintainer=${DEB_MAINTAINER:-The toon-tools authors}
architecture=$(dpkg --print-architecture)

programs=()
for file in "$stage"/usr/bin/*; do
    [[ $file == *.sh || $file == *.py ]] || programs+=("$file")
done
soname=$(readlink "$stage/usr/lib/libtoon.so")
programs+=("$stage/usr/lib/$soname")
strip --strip-unneeded "${programs[@]}"
find "$stage/usr/share/man" -type f -exec gzip -9n {} +
mv "$stage"/usr/share/doc/toon-tools/{LICENSE,copyright}
mkdir -p "$stage/usr/share/zsh/vendor-completions"
mv "$stage"/usr/share/zsh/site-functions/* "$stage/usr/share/zsh/vendor-completions"
rmdir "$stage/usr/share/zsh/site-functions"

# dpkg-shlibdeps insists on a source package's layout.
mkdir "$stage/debian" "$stage/DEBIAN"
: >"$stage/debian/control"
libraries=$(cd "$stage" && dpkg-shlibdeps -O "${programs[@]#"$stage"/}" 2>/dev/null)
rm -r "$stage/debian"

echo 'activate-noawait ldconfig' >"$stage/DEBIAN/triggers"
echo "libtoon ${soname##*.} toon-tools (>= $version)" >"$stage/DEBIAN/shlibs"
cat >"$stage/DEBIAN/control" <<END
Package: toon-tools
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk "$stage/usr" | cut -f1)
Depends: ${libraries#*=}, jq (>= 1.6)
Suggests: libcjson-dev, libutf8proc-dev, parallel, python3
Section: utils
Priority: optional
Description: filters for TOON, the token-saving notation for JSON
 Converts between JSON and TOON exactly, counts tokens, packs data into
 prompts and reads tables from model replies. Includes libtoon, and its
 Python module.
END
chmod -R go+rX,go-w "$stage"
dpkg-deb --root-owner-group --build "$stage" "$folder/toon-tools_${version}_$architecture.deb"

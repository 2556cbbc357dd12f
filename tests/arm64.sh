#!/usr/bin/env bash
# usage: arm64.sh FOLDER
# Builds for arm64 in FOLDER and runs the core tests under qemu-user, so that NEON really runs.
# Debian's arm64 libraries are unpacked there too, which leaves the system as it is.
set -euo pipefail

mkdir -p "$1"/{apt/lists/partial,run/bin,run/unit}
folder=$(cd "$1" && pwd)
root=$folder/root
libraries=$root/usr/lib/aarch64-linux-gnu

if [ ! -d "$root" ]; then
    apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
        -o Dir::State::Lists="$folder/apt/lists" -o Dir::State::Status=/dev/null -o Dir::Cache="$folder/apt")
    "${apt[@]}" update
    (cd "$folder/apt" && "${apt[@]}" download libc6 libcjson-dev libcjson1 libutf8proc-dev libstemmer-dev \
        libpcre2-dev libpcre2-8-0 '?name(^libutf8proc[0-9])' '?name(^libstemmer[0-9])')
    for package in "$folder"/apt/*.deb; do dpkg-deb -x "$package" "$root"; done
    # Of libc6 only iconv's modules are wanted, which the cross compiler's copy lacks.
    rm -r "${root:?}/lib"
fi

make -s -j"$(getconf _NPROCESSORS_ONLN)" B="$1" CC=aarch64-linux-gnu-gcc HOST_CC=cc AR=aarch64-linux-gnu-ar \
    VARIANT="-Werror -I$root/usr/include -L$libraries" programs units

for program in "$folder"/bin/* "$folder"/unit/*; do
    wrapper=$folder/run/${program#"$folder"/}
    printf '#!/bin/sh\nexec qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=%q -E GCONV_PATH=%q %q "$@"\n' \
        "$libraries" "$libraries/gconv" "$program" >"$wrapper"
    chmod +x "$wrapper"
done
BIN=$folder/run/bin tests/run.sh "$folder"/run/unit/* tests/toon-{encode,decode,validate}.bats

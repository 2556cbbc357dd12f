#!/usr/bin/env bats
# Installs from the tarball, the Debian package and a clone, and uses each outside the checkout.
# TARBALL and DEB name what make has built.

load ../helpers

setup() {
    local path=$PATH
    common_setup
    unset TOON_BIN MAKEFLAGS MFLAGS CLAUDE_VOCAB_DIR
    # These builds are here to be installed. The package holds the optimised one.
    export CFLAGS=-O0
    # Nothing of the checkout is on PATH but the stand-in model, and nothing can be downloaded.
    mkdir ../offline
    ln -s "$(type -P false)" ../offline/npm
    ln -s "$(type -P false)" ../offline/curl
    PATH=$ROOT/tests/stand-ins:${PWD%/*}/offline:$path
}

check_installed() {
    local prefix=$1
    export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig
    [ "$(type -P toon-encode)" = "$prefix/bin/toon-encode" ]
    [ "$(toon-encode <<<'[{"a":1}]' | toon-decode -c)" = '[{"a":1}]' ]
    [ "$(printf 'hello world' | toon-count)" = 2 ]
    ln -s "$prefix/bin/fact-extract.sh" hook
    ./hook 'a review' review general kdb
    [ "$(jq -s length kdb/entries.jsonl)" -eq 3 ]
    mkdir json && echo '[1]' >json/a.json
    toon-batch.sh encode json toon
    [ "$(cat toon/a.toon)" = '[1]: 1' ]

    export PYTHONPATH=$prefix/share/toon-tools/python
    for page in libtoon.3 toon_tokens.3 toon_utils.3 toon_prompt.3; do
        gzip -cdf "$prefix/share/man/man3/$page"* >"$page"
        "$ROOT/tests/examples.sh" "$page"
    done
    ldd a.out | grep "libtoon.so.1 => $prefix/"
    # Only the module's own place leads to the library and the commands.
    run -1 env PATH=/nowhere /usr/bin/python3 -B "$PYTHONPATH/toon_utils.py" validate $'# extracted_facts\nT | S | web | a | 7'
    [[ $output == 'line 2'*relevance_score* ]]
    [ -f "$prefix/share/bash-completion/completions/toon-pack" ]
}

@test "the tarball builds offline, installs under DESTDIR, and uninstalls" {
    tar -xzf "$TARBALL"
    make -s -j2 -C toon-tools-* install DESTDIR="$PWD/a stage" PREFIX=/opt/toon
    mv 'a stage' stage
    (check_installed "$PWD/stage/opt/toon")
    make -s -C toon-tools-* uninstall DESTDIR="$PWD/stage" PREFIX=/opt/toon
    prints_nothing find stage ! -type d
}

@test "the Debian package installs, and this system meets its dependencies" {
    mkdir -p root/var/lib/dpkg
    dpkg --root="$PWD/root" --log=/dev/null --force-not-root --force-depends -i "$DEB"
    depends=$(dpkg-deb -f "$DEB" Depends)
    [[ $depends == *libc6*libcjson1*libutf8proc*jq* ]]
    echo 'Source: none' >control
    dpkg-checkbuilddeps -I -d "$depends" control
    check_installed "$PWD/root/usr"
}

@test "a clone builds the filters without vocabularies, and the rest with them" {
    git -c safe.directory='*' clone -q "file://$ROOT" clone
    run --separate-stderr make -s -j2 -C clone
    [[ $status -eq 0 && -x clone/build/bin/toon-decode && ! -e clone/build/bin/toon-count ]]
    says 'Leaving out toon-count' VOCAB_DIR 'Leaving out the tokenizers claude-3'
    run -1 env PYTHONPATH=clone/scripts python3 -B -c 'import toon_utils as t; print(t.encode([1])); t.count("a")'
    [[ $output == *'[1]: 1'* && $output == *'lacks the vocabularies'* ]]
    make -s -j2 -C clone install PREFIX="$PWD/prefix" VOCAB_DIR="$VOCAB"
    rm -rf clone
    check_installed "$PWD/prefix"
}

@test "make fetches Claude's vocabularies unasked, and fails only if a named folder lacks them" {
    [ -f "$VOCAB/../claude-vocab/verified" ] || skip "the build lacks Claude's vocabularies"
    run -2 make -s -C "$ROOT" vocabularies CLAUDE_VOCAB="$PWD/got" CLAUDE_VOCAB_DIR="$PWD"
    [[ $output == *'does not hold both'* ]]
    rm ../offline/curl
    # shellcheck disable=SC2016 # the stand-in expands them
    printf '%s\n' '#!/bin/bash' 'cp "$VOCAB/../claude-vocab/$(basename "${@: -1}")" "${@: -2:1}"' >../offline/curl
    chmod +x ../offline/curl
    make -s -C "$ROOT" vocabularies CLAUDE_VOCAB="$PWD/got"
    diff -r "$VOCAB/../claude-vocab" got
}

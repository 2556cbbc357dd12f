#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats' run sets stderr
# What the build promises, and the completions.

load helpers

@test "a missing library is named by its package" {
    # shellcheck disable=SC2016 # the stand-in expands it
    printf '#!/bin/sh\ncase $(cat) in *cJSON*) exit 1 ;; esac\n' >cc
    chmod +x cc
    given '' env CC="$PWD/cc" deps.sh --check build
    fails 1 ': libcjson-dev'
    [[ $stderr != *utf8proc* ]]
}

@test "the library exports only names of its own, has no mutable globals, and never prints or exits" {
    [ -z "${SANITIZED:-}" ] || skip 'instrumented'
    [ "$(uname)" = Linux ] || skip 'needs ELF'
    library=$BIN/../libtoon.a
    nm -gP --defined-only "$library" | awk 'NF > 2 { print $1 }' >exported
    grep -qx toon_encode exported
    run -1 grep -v '^toon_' exported
    run -1 grep -E ' O \.t?(data|bss)[[:space:]]' <(objdump -t "$library")
    run -1 grep -wE 'exit|_exit|abort|stdout|stderr|printf|puts|perror' <(nm -u "$library")
}

@test "no include points up the table in src/README.md" {
    cd "$ROOT/src"
    above=none
    # shellcheck disable=SC2013,SC2016 # folder names between Markdown's backquotes
    for folder in $(sed -n 's/^| `\([a-z]*\)\/` |.*/\1/p' README.md); do
        run -1 grep -rE "#include \"($above)/" "$folder"
        above+="|$folder"
    done
    [[ $above == *cli*base* ]]
}

@test "a document nested to the limit fits in 1 MiB of stack" {
    [ -z "${SANITIZED:-}" ] || skip 'instrumented'
    awk 'BEGIN { for (i = 0; i < 1000; i++) printf "["; for (; i > 0; i--) printf "]"; print "" }' >deep.json
    (ulimit -s 1024 && toon-encode deep.json | toon-decode -c --no-strict) | cmp - deep.json
}

@test "bash completes options and their values" {
    # shellcheck source=scripts/completions/toon-tools.bash
    . "$ROOT/scripts/completions/toon-tools.bash"
    COMP_WORDS=(toon-decode --no) COMP_CWORD=1
    _toon_tools toon-decode
    [ "${COMPREPLY[*]}" = --no-strict ]
    COMP_WORDS=(toon-encode -d p) COMP_CWORD=2
    _toon_tools toon-encode
    [ "${COMPREPLY[*]}" = pipe ]
}

@test "zsh completes options and their values" {
    needs zsh
    # shellcheck disable=SC2016 # zsh expands these
    complete='compadd() { print -r -- "$@"; }; words=("${@:2}"); service=$2 CURRENT=$#words PREFIX=$words[-1]; . $1'
    [[ $(zsh -fc "$complete" zsh "$ROOT/scripts/completions/_toon-tools" toon-decode --no) == *' --no-strict '* ]]
    [ "$(zsh -fc "$complete" zsh "$ROOT/scripts/completions/_toon-tools" toon-encode -d '')" = 'comma tab pipe' ]
}

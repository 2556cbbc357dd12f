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

@test "the build for macOS takes its paths from pkg-config and Homebrew" {
    mkdir tools
    printf '#!/bin/sh\necho /brew\n' >tools/brew
    chmod +x tools/brew
    for name in cjson utf8proc; do
        printf '%s\n' "Name: $name" Description: 'Version: 1' "Cflags: -I/$name/include" "Libs: -L/$name/lib" >"lib$name.pc"
    done
    printf '%s\n' 'Name: pcre2' Description: 'Version: 1' >libpcre2-8.pc
    PATH=$PWD/tools:$PATH PKG_CONFIG_PATH=$PWD MAKEFLAGS='' make -n -C "$ROOT" SYSTEM=Darwin B="$PWD/b" libraries >plan
    grep -q -- '-isystem /cjson/include -isystem /utf8proc/include -isystem /brew/include .* -c ' plan
    grep -q -- '-dynamiclib .*/libtoon.1.dylib .* -L/cjson/lib -L/utf8proc/lib -L/brew/lib .*-liconv' plan
    run -1 grep -E 'objcopy|version-script' plan
}

@test "where there is F_FULLFSYNC it is asked for, and fsync only if it is refused" {
    cat >sync.c <<'END'
#include <stdio.h>
int fcntl_for_test(int file, int command) { return puts(command == 51 ? "full" : "?"), -file; }
int fsync(int file) { return puts("plain"), file - 1; }
#include <fcntl.h>
#define F_FULLFSYNC 51
#define fcntl fcntl_for_test
#include "base/descriptor.c"
int main(void) { return !descriptor_sync(0) || !descriptor_sync(1); }
END
    cc -I"$ROOT/src" sync.c
    given '' ./a.out
    gives 'full\nfull\nplain'
}

@test "no include points up the table in src/README.md" {
    cd "$ROOT/src"
    above=none
    # shellcheck disable=SC2016 # folder names between Markdown's backquotes
    folders=$(sed -n 's/^| `\([a-z]*\)\/` |.*/\1/p' README.md)
    for folder in $folders; do
        run -1 grep -rE "#include \"($above)/" "$folder"
        above+="|$folder"
    done
    [[ $above == *cli*base* ]]
}

@test "no two headers define a type of one name" {
    grep -rhoE --include='*.h' '^(struct|enum|union) \w+ \{' "$ROOT/src" | cut -d ' ' -f 2 | sort >names
    [ -s names ]
    prints_nothing uniq -d names
}

@test "no module includes itself by way of others" {
    cd "$ROOT/src"
    # The kernels are part of scan, and layout recurs: the cells of a table are values again.
    grep -r '^#include "' -- */ | sed -E 's/\.[ch]:#include "/ /; s/\.h".*//; s/_kernels?//g' |
        grep -vx 'pack/layout/layout pack/layout/table' >"$TMPDIR/edges"
    tsort "$TMPDIR/edges" 2>&1 >/dev/null | diff - /dev/null
}

@test "a document nested to the limit fits in 1 MiB of stack" {
    [ -z "${SANITIZED:-}" ] || skip 'instrumented'
    awk 'BEGIN { for (i = 0; i < 1000; i++) printf "["; for (; i > 0; i--) printf "]"; print "" }' >deep.json
    (ulimit -s 1024 && toon-encode deep.json | toon-decode -c --no-strict) | cmp - deep.json
}

# completes COMPLETER: it prints what is offered for its arguments, the last of which is being typed.
completes() {
    [[ " $("$1" toon-decode --no) " == *' --no-strict '* ]]
    [[ " $("$1" toon-count --fi) " == *' --files0-from '* ]]
    [ "$("$1" toon-encode -d '')" = 'comma tab pipe' ]
    [ "$("$1" toon-pack --format '')" = 'auto toon packed json text' ]
    [ "$("$1" knowledge-search -f '')" = 'json toon table compact detailed inject' ]
    [ "$("$1" toon-count --tokenizer '')" = 'o200k_base cl100k_base claude-3 claude-4.7' ]
    [ "$("$1" toon-eval.sh -t '')" = 'o200k_base cl100k_base claude-3 claude-4.7' ]
    [ "$("$1" toon-fit --hook '')" = claude ]
    [ "$("$1" toon-batch.sh '')" = 'encode pack decode upgrade' ]
    [ "$("$1" toon-batch.sh encode in out -- --delimiter '')" = 'comma tab pipe' ]
    [ "$("$1" toon-count --calls '')" = files ]
    [ "$("$1" toon-pack --fields '')" = files ]
    [ "$("$1" toon-pack '')" = files ]
}

in_bash() {
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _toon_tools "$1"
    echo "${COMPREPLY[*]:-files}"
}

in_zsh() {
    # shellcheck disable=SC2016 # zsh expands these
    zsh -fc 'compadd() { print -r "$@"; }; _files() { print files; }
        words=("${@:2}"); CURRENT=$#words PREFIX=$words[-1]; . $1' zsh "$ROOT/scripts/completions/_toon-tools" "$@"
}

@test "bash completes options and their values" {
    # shellcheck source=scripts/completions/toon-tools.bash
    . "$ROOT/scripts/completions/toon-tools.bash"
    completes in_bash
    [ "$(in_bash toon-encode -d p)" = pipe ]
}

@test "zsh completes options and their values" {
    completes in_zsh
}

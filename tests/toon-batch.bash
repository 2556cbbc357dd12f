# Shared by the tests of toon-batch.sh.
# shellcheck disable=SC2034,SC2154 # the tests use first; run sets stderr

# Undoes locked folders, and lets go of an encoder that a failed test left paused.
teardown() {
    chmod -R u+rwX "$BATS_TEST_TMPDIR/work" 2>/dev/null || true
    touch "$BATS_TEST_TMPDIR/work/go"
}

batch() {
    run --separate-stderr toon-batch.sh "$@"
}

# The same, but bound by permissions even as root.
batch_unprivileged() {
    local drop=(setpriv '--bounding-set=-dac_override,-dac_read_search' --inh-caps=-all)
    [ $EUID -eq 0 ] || drop=(env)
    "${drop[@]}" true 2>/dev/null || skip 'root cannot give up its rights here'
    run --separate-stderr "${drop[@]}" toon-batch.sh "$@"
}

# put FILE TEXT
put() {
    local path=./$1
    mkdir -p "${path%/*}"
    printf '%b' "$2" >"$path"
}

# holds FILE TEXT
holds() {
    printf '%b' "$2" | cmp - "./$1"
}

# numbered COUNT: src/N.json holds {"n":N}.
numbered() {
    local n
    mkdir src
    for ((n = 1; n <= $1; n++)); do echo "{\"n\":$n}" >"src/$n.json"; done
}

all_numbered() {
    local n
    for ((n = 1; n <= $1; n++)); do [ "$(<"out/$n.toon")" = "n: $n" ] || return; done
    [ "$(find out -type f ! -path 'out/.toon-batch/*' | wc -l)" -eq "$1" ]
    [ ! -e out/.toon-batch/work ]
}

# wrap_encoder SCRIPT: toon-encode becomes SCRIPT, with the input in $file, and then the real one,
# which SCRIPT may also run as `real "$@"`. Inputs are listed in ./calls.
wrap_encoder() {
    mkdir -p wrapped
    cat >wrapped/toon-encode <<END
#!/usr/bin/env bash
real() { "$BIN/toon-encode" "\$@"; }
$(declare -f eventually)
pause() { touch paused; eventually test -e go; }
file=\${*: -1}
[ "\$file" != - ] || { real "\$@"; exit; }
printf '%s\n' "\$file" >>calls
$1
real "\$@"
END
    chmod +x wrapped/toon-encode
    ln -sf "$BIN/toon-decode" wrapped/
    export TOON_BIN=$PWD/wrapped
}

# stand_in NAME SCRIPT: makes the command tools/NAME.
stand_in() {
    mkdir -p tools && rm -f "tools/$1"
    printf '#!/bin/sh\n%s\n' "$2" >"tools/$1"
    chmod +x "tools/$1"
}

# redoes FILES ARGUMENT...: a run succeeds, and converts just these.
redoes() {
    : >calls
    batch "${@:2}"
    gives ''
    [ "$(sort calls | paste -sd ' ' -)" = "$1" ]
}

# start ARGUMENT...: runs in a process group of its own, $first, until the encoder pauses.
start() {
    set -m
    toon-batch.sh "$@" >first.log 2>&1 3>&- &
    first=$!
    set +m
    eventually test -e paused
}

# mode_is MODE PATH...
mode_is() {
    local path
    for path in "${@:2}"; do
        [ -n "$(find "$path" -prune -perm "$1")" ] || { ls -ld "$path" && return 1; }
    done
}

snapshot() {
    find "$@" -type f -exec cksum {} + | sort
    find "$@" -exec ls -dil {} + | sort
}

old_tree() {
    put src/alike.toon 'a[0]:\n'
    put src/rows.toon 't[2]{tag,n}:\n  #1,5\n  x,6\n'
    put src/only4.toon '# a note\na:   1\n'
    put src/differs.toon '#a: 1\nb: 2\n'
    put src/neither.toon 'a[3]: 1\n'
    put src/cr.toon 'a: 1\rb: 2\r'
}

# Shared by the tests of toon-batch.sh.
# shellcheck disable=SC2034,SC2154 # the tests use first; run sets stderr

# Undoes locked folders, and lets go of an encoder that a failed test left paused.
teardown() {
    chmod -R u+rwX "$BATS_TEST_TMPDIR/work" 2>/dev/null || true
    : >"$BATS_TEST_TMPDIR/work/go"
}

batch() {
    run --separate-stderr toon-batch.sh "$@"
}

# A run that has only to succeed. One worker starts the fewest processes.
prepare() {
    toon-batch.sh -j 1 "$@"
}

# batch, but bound by permissions even as root.
batch_unprivileged() {
    local drop=(setpriv '--bounding-set=-dac_override,-dac_read_search' --inh-caps=-all)
    [ $EUID -eq 0 ] || drop=(env)
    "${drop[@]}" true 2>/dev/null || skip 'root cannot give up its rights here'
    run --separate-stderr "${drop[@]}" toon-batch.sh "$@"
}

# put FILE TEXT
put() {
    local path=./$1
    [ -d "${path%/*}" ] || mkdir -p "${path%/*}"
    printf '%b' "$2" >"$path"
}

# holds FILE TEXT
holds() {
    local wanted found
    printf -v wanted %b "$2"
    # read succeeds only if it meets a NUL, which no TEXT has.
    { ! IFS= read -rd '' found; } <"./$1" || return
    [ "$found" = "$wanted" ] || { printf '%s holds: %q\n' "$1" "$found" && return 1; }
}

# numbered COUNT [SPACES]: src/N.json holds {"n":N}, and that many spaces.
numbered() {
    local n
    mkdir src
    for ((n = 1; n <= $1; n++)); do printf '{"n":%d}%*s\n' $n "${2:-0}" '' >"src/$n.json"; done
}

all_numbered() {
    local n
    for ((n = 1; n <= $1; n++)); do holds "out/$n.toon" "n: $n\n" || return; done
    [ "$(find out -type f ! -path 'out/.toon-batch/*' | wc -l)" -eq "$1" ]
    [ ! -e out/.toon-batch/work ]
}

# wrap_encoder SCRIPT: toon-encode becomes SCRIPT, with the input in $file, and then the real one,
# which SCRIPT may also run as `real "$@"`. Inputs are listed in ./calls.
wrap_encoder() {
    mkdir -p wrapped
    cat >wrapped/toon-encode <<END
#!$BASH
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
    prints_nothing find "${@:2}" -prune ! -perm "$1" -exec ls -ld {} +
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

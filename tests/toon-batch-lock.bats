#!/usr/bin/env bats
# toon-batch.sh: the lock, and runs that are killed.
# shellcheck disable=SC2016,SC2154 # stand-ins expand their own variables; run sets stderr

load helpers
load toon-batch

@test "a second run waits for the first, and then has nothing to do" {
    numbered 20
    wrap_encoder '[ "$file" != src/5.json ] || pause'
    start encode src out
    batch --wait 0 encode src out
    fails 3 'another run is still working on out'
    # The first goes on only once the second has found the lock held.
    stand_in sleep "touch go; exec '$(command -v sleep)' \"\$@\""
    PATH=$PWD/tools:$PATH batch --wait=60 encode src out
    gives ''
    wait "$first"
    all_numbered 20
    [ "$(wc -l <calls)" -eq 20 ]
}

@test "without flock, perl takes the same lock" {
    needs perl
    local tool
    mkdir tools
    for tool in bash sh awk cat cksum cut dirname find getconf mkdir mv perl rm sleep sort touch \
        wc xargs; do
        ln -s "$(command -v "$tool")" tools/
    done
    numbered 2
    wrap_encoder '[ "$file" != src/1.json ] || pause'
    start encode src out
    local without_flock=(env PATH="$PWD/tools" "$ROOT/scripts/toon-batch.sh")
    run --separate-stderr "${without_flock[@]}" --wait 0 encode src out
    fails 3 'another run'
    touch go && wait "$first"
    rm out/2.toon
    run --separate-stderr "${without_flock[@]}" encode src out
    gives ''
    all_numbered 2
}

@test "a run killed in mid-file is finished by the next, which clears up after it" {
    numbered 9
    put out/.toon-backup mine
    touch -t 200101010000 out/.toon-backup
    # The real encoder, with its temporary file open, waits for input.
    wrap_encoder '[ "$file" != src/8.json ] || {
        writing() { ls -A out | grep -v -e backup -e batch | grep -q "^\.toon-"; }
        { wait_until writing && pause; } | real -o out/8.toon; }'
    start -j 1 encode src out
    kill -KILL -- "-$first"
    wait "$first" || true
    [[ ! -e out/8.toon && $(find out -name '.toon-??????' | wc -l) -eq 2 ]]
    wrap_encoder ''
    redoes 'src/7.json src/8.json src/9.json' encode src out
    rm out/.toon-backup
    all_numbered 9
    [ -z "$(ls -A "$TMPDIR")" ]
}

@test "workers stop when the main process is killed, and hold the lock until then" {
    numbered 9
    wrap_encoder '[ "$file" != src/2.json ] || pause'
    start -j 1 encode src out
    kill -KILL "$first"
    wait "$first" || true
    batch --wait 0 encode src out
    fails 3 'another run'
    touch go
    redoes "$(echo src/[3-9].json)" encode src out
    all_numbered 9
}

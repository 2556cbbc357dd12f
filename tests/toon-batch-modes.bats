#!/usr/bin/env bats
# toon-batch.sh: an output is no more readable than its source.
# shellcheck disable=SC2016 # stand-ins expand their own variables

load helpers
load toon-batch

setup() {
    common_setup
    umask 022
}

# three_sources EXTENSION: for all, for the group and for the owner.
three_sources() {
    local mode
    rm -rf src out
    for mode in 644 640 600; do put "src/$mode.$1" 1 && chmod $mode "src/$mode.$1"; done
}

@test "in every mode an output is closed to those who cannot read its source, then or later" {
    local mode from to
    needs toon-pack
    for mode in 'encode json toon' 'pack json toon' 'decode toon json' 'upgrade toon toon'; do
        read -r mode from to <<<"$mode"
        three_sources "$from"
        batch -j 1 "$mode" src out
        gives ''
        for bits in 644 640 600; do mode_is $bits "out/$bits.$to"; done
        chmod 600 src/*
        batch --check "$mode" src out
        [ "$status" -eq 1 ]
        [ "$output" = "$(printf "out/%s.$to: more readable than its source\n" 640 644)" ]
        mode_is 644 "out/644.$to"
        batch -j 1 "$mode" src out
        gives ''
        mode_is 600 out/*
    done
}

@test "the umask holds too, and a source that is read-only or executable gives an ordinary file" {
    put src/d/a.json 1 && put src/d/b.json 2
    chmod 444 src/d/a.json && chmod 777 src/d/b.json
    (umask 027 && toon-batch.sh encode src out)
    mode_is 640 out/d/*
    mode_is 750 out out/d
}

@test "an output that is replaced, taken over, edited or out of date is closed too" {
    numbered 5
    toon-batch.sh encode src out
    put src/1.json 7 && put src/2.json '{' && put out/3.toon edited
    put src/6.json 6 && put out/6.toon '6\n'
    put src/7.json 7 && put out/7.toon mine
    chmod 600 src/[12367].json
    batch encode src out
    fails 1 '3 failed'
    mode_is 600 out/[1236].toon
    mode_is 644 out/[457].toon
    toon-batch.sh --force --exclude 2.json encode src out
    mode_is 600 out/7.toon
}

@test "a private folder gives a private folder, and private files in one that was there" {
    put src/own/deep/a.json 1 && put src/team/b.json 2 && put src/c.json 3 && put src/old/d.json 4
    chmod 700 src/own src/old && chmod 750 src/team
    mkdir -p out/old
    toon-batch.sh encode src out
    mode_is 700 out/own out/own/deep
    mode_is 750 out/team
    mode_is 755 out out/old
    mode_is 600 out/old/d.toon
    mode_is 644 out/c.toon
    chmod 700 src
    toon-batch.sh encode src out
    mode_is 600 out/c.toon out/team/b.toon
    toon-batch.sh encode src new/out
    mode_is 700 new/out
}

@test "a link counts as the file that it leads to" {
    put secret 1 && chmod 600 secret
    mkdir src && ln -s ../secret src/a.json
    toon-batch.sh encode src out
    mode_is 600 out/a.toon
}

@test "an output of another group than its source's is closed to its group" {
    put src/d/a.json 1 && put src/b.json 2
    chmod 750 src/d && chmod 640 src/b.json
    chgrp 4242 src/d src/b.json 2>/dev/null || skip 'cannot give files to another group'
    toon-batch.sh encode src out
    mode_is 700 out/d
    mode_is 600 out/b.toon
}

@test "an output that is replaced keeps its owner and group" {
    put src/a.json 1
    toon-batch.sh encode src out
    chown 4242:4243 out/a.toon 2>/dev/null || skip 'cannot give files away'
    put src/a.json 2
    toon-batch.sh encode src out
    holds out/a.toon '2\n'
    [ -n "$(find out/a.toon -user 4242 -group 4243 -perm 644)" ]
}

@test "nothing that holds a private source's text is readable while it is written" {
    local mode
    put src/a.json '"secret"' && put src/b.toon 'secret[0]:\n'
    chmod 600 src/*
    wrap_encoder 'real "$@"; grep -rl secret out | while read -r path; do
        find "$path" -perm 600 >>private; find "$path" ! -perm 600 >>readable; done; exit'
    toon-batch.sh encode src out
    [ -s private ]
    rm -r out private
    toon-batch.sh upgrade src out -- --no-newline
    [ ! -s readable ]
}

@test "the records, which hold names and checksums, are as private as the most private source" {
    numbered 2
    toon-batch.sh encode src out
    mode_is 644 out/.toon-batch/encode
    chmod 600 src/2.json && put src/1.json 7
    toon-batch.sh encode src out
    mode_is 600 out/.toon-batch/encode
    chmod 0 out/.toon-batch/encode
    batch_unprivileged --check encode src out
    gives ''
}

@test "an upgrade in place changes no mode" {
    put src/a.toon 'a[0]:\n'
    chmod 700 src
    for _ in 1 2; do toon-batch.sh upgrade src src; done
    holds src/a.toon 'a: []\n'
    mode_is 644 src/a.toon
}

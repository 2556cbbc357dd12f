#!/usr/bin/env bats
# toon-batch.sh changes nothing through a link in DEST.
# shellcheck disable=SC2154 # run sets stderr

load helpers
load toon-batch

@test "a link in an output's place is refused, wherever it leads, and the rest are done" {
    local place
    numbered 2
    put mine 'mine'
    mkdir out
    for place in 2.toon ../src/2.json ../mine ../nowhere /dev/null 1.toon; do
        ln -sf "$place" out/1.toon
        batch -j 1 encode src out
        fails 1 'src/1.json: its output 1.toon is a link, which is not written through' '1 failed'
        [[ $(readlink out/1.toon) == "$place" && ! -e nowhere ]]
        holds out/2.toon 'n: 2\n'
        holds src/2.json '{"n":2}\n'
        holds mine 'mine'
    done
}

@test "every mode refuses a link, also when DEST is SRC" {
    put src/a.toon 'a[0]:\n'
    put mine 'mine'
    mkdir out && ln -s ../mine out/a.toon && ln -s ../mine out/a.json && ln -s ../mine src/a.json
    for arguments in 'upgrade src out' 'decode src out' 'decode src src'; do
        # shellcheck disable=SC2086 # a list of words
        batch $arguments
        fails 1 'is a link, which'
        holds mine 'mine'
    done
}

@test "nothing is written or made behind a linked folder" {
    put $'src/a\nb/c/1.json' 1
    put $'src/a\nb/c/deep/er/2.json' 2
    put src/3.json 3
    put elsewhere/1.toon 'mine'
    mkdir -p $'out/a\nb' && ln -s ../../elsewhere $'out/a\nb/c'
    batch encode src out
    fails 1 'its output a\nb/c/deep/er/2.toon is behind the link a\nb/c,' '1 done' '2 failed'
    holds elsewhere/1.toon 'mine'
    [ "$(ls -A elsewhere)" = 1.toon ]
}

@test "an output that has become a link is reported though its content is right" {
    put src/a/1.json 1
    prepare encode src out
    mv out/a moved && ln -s ../moved out/a
    batch encode src out
    fails 1 'behind the link a,'
    batch --check encode src out
    [[ $status -eq 1 && $output == 'src/a/1.json: its output a/1.toon is behind the link a,'* ]]
}

@test "a link in or as the state folder stops the run" {
    local name before
    numbered 1
    put elsewhere/file 'mine'
    put elsewhere/work/encode/1 'mine'
    touch -t 200101010000 elsewhere/file
    before=$(snapshot elsewhere)
    for name in '' /lock /encode /work /work/all /work/encode; do
        for place in elsewhere elsewhere/file elsewhere/new; do
            rm -rf out && mkdir -p out/.toon-batch/work/encode && rm -rf "out/.toon-batch$name"
            ln -s "$PWD/$place" "out/.toon-batch$name"
            batch encode src out
            fails 3 "out/.toon-batch$name is a link"
            [[ $(snapshot elsewhere) == "$before" && ! -e out/1.toon ]]
        done
    done
}

@test "other hard links of an output or of the state keep their content and time" {
    local name
    numbered 1
    mkdir -p out/.toon-batch/work/encode
    put mine 'mine'
    touch -t 200101010000 mine && touch -t 200201010000 later
    for name in 1.toon .toon-batch/{lock,encode,work/all,work/kept}; do ln mine "out/$name"; done
    batch --force encode src out
    gives ''
    all_numbered 1
    holds mine 'mine'
    [ mine -ot later ]
}

@test "DEST itself may be a link, or lie behind one" {
    numbered 2
    mkdir real && ln -s real out
    batch encode src out
    gives ''
    batch encode src out/below/
    gives ''
    holds real/1.toon 'n: 1\n'
    holds real/below/2.toon 'n: 2\n'
}

#!/usr/bin/env bats
# toon-batch.sh --delete.
# shellcheck disable=SC2154 # run sets stderr

load helpers
load toon-batch

# outputs_are NAMES: all that is in ./out, but folders and the state.
outputs_are() {
    local found
    found=$(find out/ ! -type d ! -path '*/.toon-batch/*' | sed 's|^out/*||' | sort)
    [ "${found//$'\n'/ }" = "$1" ]
}

# Release 1.0 wrote the first six fields.
make_records_old() {
    cut -f 1-6 out/.toon-batch/encode >old && mv old out/.toon-batch/encode
}

@test "--delete removes and names the outputs whose source has gone, and only when asked" {
    numbered 2
    put $'src/-d [x]/a\nb\\n*.json\n/c.json' 1
    prepare encode src out
    rm -r src/1.json src/-d*
    batch encode src out
    gives ''
    [ -f out/1.toon ]
    batch --delete encode src out
    fails 0 'removed out/1.toon: its source has gone' 'removed out/-d [x]/a?b\n*.json?/c.toon'
    outputs_are 2.toon
    put out/1.toon 'n: 1\n'
    batch --delete encode src out
    gives ''
    outputs_are '1.toon 2.toon'
}

@test "--check --delete lists what would go, and removes nothing" {
    local before
    numbered 2
    prepare encode src out
    rm src/1.json
    before=$(snapshot out)
    batch --check encode src out
    gives ''
    batch --check --delete encode src out
    [[ $status -eq 1 && $output == 'out/1.toon: its source has gone' && -z $stderr ]]
    [ "$(snapshot out)" = "$before" ]
}

@test "a file that was edited, put there or turned into a link is kept" {
    numbered 2
    put src/sub/3.json 3
    prepare encode src out
    rm -r src/* && put src/4.json 4
    put out/1.toon 'n: 9\n'
    put out/mine.toon 'mine'
    mv out/2.toon out/sub . && ln -s ../2.toon ../sub out/
    batch --delete encode src out
    fails 0 'kept out/1.toon: its source has gone, but' 'kept out/2.toon' 'kept out/sub/3.toon'
    outputs_are '1.toon 2.toon 4.toon mine.toon sub'
    holds sub/3.toon '3\n'
}

@test "a source that is excluded, unreadable, rejected, renamed or behind a link has not gone" {
    numbered 5
    put src/linked/6.json 6
    put src/unmounted/7.json 7
    prepare encode src out
    chmod 0 src/2.json
    put src/3.json '{'
    rm src/4.json && put src/4.jsonl '{'
    ln -sf nowhere src/5.json
    mv src/linked src/unmounted . && ln -s ../linked ../nowhere/unmounted src/
    batch_unprivileged --delete --exclude 1.json encode src out
    fails 3 '4 failed'
    outputs_are '1.toon 2.toon 3.toon 4.toon 5.toon linked/6.toon unmounted/7.toon'
}

@test "nothing is deleted when SRC is missing or cannot all be listed" {
    numbered 1
    put src/sub/2.json 2
    prepare encode src out
    rm src/1.json
    chmod 0 src/sub
    batch_unprivileged --delete encode src out
    fails 3 'cannot list all of src' 'nothing is deleted'
    batch_unprivileged --check --delete encode src out
    fails 3 'cannot list all of src'
    mv src away
    batch --delete encode src out
    fails 3 'src is not a folder'
    outputs_are '1.toon sub/2.toon'
}

@test "--delete refuses a tree with no sources, in every mode, even with --force" {
    local before mode option
    needs toon-pack
    put src/a.json 1
    put src/b.toon 2
    for mode in encode decode upgrade; do toon-batch.sh $mode src out; done
    before=$(snapshot out/*)
    rm src/*
    for _ in empty 'with other files'; do
        for mode in encode pack decode upgrade; do
            for option in --delete --force --check; do
                batch --delete $option $mode src out
                fails 1 "src has no files to $mode, so --delete is refused"
            done
        done
        put src/lost+found/.keep ''
    done
    outputs_are 'a.toon b.json b.toon'
    [ "$(snapshot out/*)" = "$before" ]
}

@test "the outputs of another tree, or of another kind, are kept" {
    put one/a.json 1
    put one/c.toon 3
    put two/b.json 2
    prepare encode one out
    prepare decode one out
    prepare encode two out
    rm one/* && put one/d.json 4 && put one/e.toon 5
    batch --delete encode two out
    gives ''
    toon-batch.sh --delete encode one out
    outputs_are 'b.toon c.json d.toon'
    rm -r two
    batch --delete encode one out
    fails 0 'kept out/b.toon: it has no source in one, but may have come from another folder'
    toon-batch.sh --delete decode one out
    outputs_are 'b.toon d.toon e.json'
}

@test "a tree that takes over the output of another is named" {
    put one/a.json 1
    put two/a.json 2
    prepare encode one out
    batch --check encode two out
    [[ $status -eq 1 && $output == 'two/a.json: its output came from another tree' ]]
    batch encode two out
    fails 0 'two/a.json: its output came from another tree, and is replaced'
    batch encode two out
    gives ''
}

@test "--check --delete says when there are no records to go by" {
    put one/a.json 1
    prepare encode one out
    rm -r out/.toon-batch
    batch --check --delete encode one out
    fails 0 'out has no records'
}

@test "pack removes what encode wrote" {
    needs toon-pack
    numbered 2
    prepare encode src out
    rm src/1.json
    toon-batch.sh --delete pack src out
    outputs_are 2.toon
}

@test "a tree is known by any path, and after a move along with DEST" {
    put $'old/s\nrc/a.json' 1
    prepare encode $'old/s\nrc' old/out
    mv old new && ln -s $'new/s\nrc' src && ln -s new/out out
    mv src/a.json src/b.json
    batch --delete encode "$PWD/src/" out
    fails 0 'removed out/a.toon'
    outputs_are b.toon
}

@test "the records that name no tree are read, and count for --delete once their source is seen" {
    numbered 3
    wrap_encoder ''
    prepare encode src out
    make_records_old
    batch --check encode src out
    gives ''
    rm src/1.json
    redoes '' encode src out
    rm src/2.json
    batch --delete encode src out
    fails 0 'kept out/1.toon: it has no source in src, but may' 'removed out/2.toon'
    outputs_are '1.toon 3.toon'
}

@test "an output makes way for a folder of its name" {
    put src/a.json 1
    prepare encode src out
    rm src/a.json && put src/a.toon/b.json 2
    batch --delete encode src out
    fails 0 'removed out/a.toon'
    outputs_are a.toon/b.toon
}

@test "a record that points outside DEST removes nothing" {
    numbered 1
    prepare encode src out
    cp out/1.toon mine.toon && mv src/1.json src/2.json
    sed 's|1\.toon|../mine.toon|' out/.toon-batch/encode >edited && mv edited out/.toon-batch/encode
    batch --delete encode src out
    gives ''
    holds mine.toon 'n: 1\n'
}

@test "an output that cannot be removed is a failure, and is tried again" {
    put src/sub/a.json 1
    prepare encode src out
    mv src/sub/a.json src/ && chmod 555 out/sub
    batch_unprivileged --delete encode src out
    fails 3 'cannot remove out/sub/a.toon: Permission denied'
    chmod 755 out/sub
    batch --delete encode src out
    fails 0 'removed out/sub/a.toon'
}

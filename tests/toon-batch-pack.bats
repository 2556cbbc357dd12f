#!/usr/bin/env bats
# toon-batch.sh pack.
# shellcheck disable=SC2154 # run sets stderr

load helpers
load toon-batch

sample_tree() {
    needs toon-pack
    mkdir src
    seq 60 | sed 's/.*/{"id":&,"env":"production"}/' >src/log.jsonl
    put src/nested.json '[[1,[2]],[3,{"a":[{"b":1},2]}]]\n'
}

@test "pack writes what toon-pack would, in any form as .toon, and decode restores it" {
    sample_tree
    batch pack src out
    gives ''
    toon-pack src/log.jsonl | cmp - out/log.toon
    grep -F '(=in every row)' out/log.toon
    cmp src/nested.json out/nested.toon
    batch decode out back -- --unpack -c
    gives ''
    cmp src/nested.json back/nested.json
    [ "$(jq -cS '.[]' back/log.json)" = "$(jq -cS . src/log.jsonl)" ]
    batch pack src out -- --format packed
    toon-validate out/nested.toon
}

@test "the options, the environment and the mode each make packed outputs stale" {
    local stale=$'src/log.jsonl: the options or the version changed\nsrc/nested.json: the options'
    sample_tree
    batch pack src out
    batch --check pack src out
    gives ''
    batch --check pack src out -- --notation 1
    [[ $status -eq 1 && $output == "$stale"* ]]
    TOON_TOKENIZER=cl100k_base batch --check pack src out
    [[ $status -eq 1 && $output == "$stale"* ]]
    USE_TOON_FORMAT=false batch --check pack src out
    [[ $status -eq 1 && $output == "$stale"* ]]
    batch encode src out
    toon-encode src/log.jsonl | cmp - out/log.toon
    TOON_TOKENIZER=cl100k_base batch --check encode src out
    gives ''
}

@test "a note from a filter names its file, once" {
    sample_tree
    put $'src/bad\n.json' '{'
    ln -s nowhere src/broken.json
    mv src/log.jsonl $'src/l\033og.jsonl'
    batch pack src out -- --max-tokens 60
    fails 3 'toon-pack: src/l?og.jsonl: dropped ' 'toon-pack: src/bad\n.json:1:2: ' \
        'toon-pack: src/broken.json: cannot open'
}

@test "pack tells bad usage once, and takes no second input" {
    local arguments
    sample_tree
    for arguments in --bogus src/nested.json x=src/nested.json --path '-- -s' '-t nope' '-o x'; do
        # shellcheck disable=SC2086 # a list of words
        batch pack src out -- $arguments
        fails 2 toon-
        [[ ${#stderr_lines[@]} -le 2 && ! -e out ]]
    done
    TOON_TOKENIZER=nope batch pack src out
    fails 2 TOON_TOKENIZER
}

@test "a build without toon-pack says so, and still encodes" {
    mkdir -p prefix/bin prefix/share
    cp "$ROOT/scripts/toon-batch.sh" "$BIN"/toon-{en,de}code prefix/bin/
    cp -R "$ROOT/scripts/lib" prefix/share/toon-tools
    numbered 1
    export PATH=$PWD/prefix/bin:${PATH/"$BIN":/} TOON_BIN=''
    ! command -v toon-pack || skip 'toon-pack is installed here'
    batch pack src out
    fails 3 'cannot find toon-pack'
    [ ! -e out ]
    batch encode src out
    all_numbered 1
}

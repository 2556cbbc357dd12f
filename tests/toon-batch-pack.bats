#!/usr/bin/env bats
# toon-batch.sh pack.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # a code fence; run sets status and stderr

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
    batch decode out back -- -c
    gives ''
    cmp src/nested.json back/nested.json
    jq -c '.[]' back/log.json | cmp - src/log.jsonl
    prepare pack src out -- --format packed
    toon-validate out/nested.toon
}

@test "the options, the environment and the mode each make packed outputs stale" {
    local stale=$'src/log.jsonl: the options or the version changed\nsrc/nested.json: the options'
    sample_tree
    prepare pack src out
    batch --check pack src out
    gives ''
    batch --check pack src out -- --drop-empty
    [[ $status -eq 1 && $output == "$stale"* ]]
    TOON_TOKENIZER=cl100k_base batch --check pack src out
    [[ $status -eq 1 && $output == "$stale"* ]]
    USE_TOON_FORMAT=false batch --check pack src out
    [[ $status -eq 1 && $output == "$stale"* ]]
    prepare encode src out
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
    prepare encode src out
    all_numbered 1
}

# decodes_as_written FOLDER: decoding it gives src/*.json back, which --check confirms afresh.
decodes_as_written() {
    local path
    rm -rf back
    batch -j 1 decode "$1" back -- -c
    gives ''
    for path in src/*.json; do cmp "$path" "back/${path#src/}"; done
    rm -r back/.toon-batch
    batch --check decode "$1" back -- -c
    gives ''
}

# Keys that end like markers. Encoded, the last is a packed file byte for byte.
lookalikes() {
    needs toon-pack
    put src/unknown.json '{"total (=a+b)":3}\n'
    put src/known.json '{"list (=json)":"[1]"}\n'
    seq 30 | jq -cs '{"(=in every row)": {env: "production"}, "(=rows)": map({id: .})}' >src/rows.json
}

@test "decode unpacks what toon-pack wrote in any form, with no records to go by" {
    local options path
    needs toon-pack
    put src/nested.json '[[1,[2]],[3,{"a":[{"b":1},2]}]]\n'
    put src/escaped.json '{"a (=b)":1}\n'
    put src/string.json '"\\b"\n'
    seq 60 | jq -cs 'map({id: ., env: "production"})' >src/log.json
    mkdir out
    for options in --format=auto --format=packed --format=json --fence; do
        for path in src/*.json; do toon-pack $options "$path" >"out/$(basename "$path" .json).toon"; done
        decodes_as_written out
    done
}

@test "keys that look like markers survive encode and pack, also from a folder above or below" {
    lookalikes
    for arguments in 'encode src all/out' 'pack src all/out' 'pack src all/out -- --format toon'; do
        # shellcheck disable=SC2086 # a list of words
        toon-batch.sh -j 1 $arguments
        decodes_as_written all/out
    done
    prepare decode all above -- -c
    cmp src/rows.json above/out/rows.json
    mkdir all/out/below && mv all/out/*.toon all/out/below
    decodes_as_written all/out/below
}

@test "with no records, a file that cannot be packed is plain, and one that may be is refused" {
    lookalikes
    rm src/rows.json
    put src/mixed.json '{"list (=json)":"[1]","total (=a+b)":3}\n'
    put src/text.json '{"a":"x (=json)"}\n'
    prepare encode src out
    rm -r out/.toon-batch
    batch decode out back -- -c
    fails 1 'out/known.toon: a key ends like a marker' out/mixed.toon --no-unpack '2 failed'
    cmp src/unknown.json back/unknown.json
    cmp src/text.json back/text.json
    batch --no-unpack decode out back -- -c
    gives ''
    diff -r -x .toon-batch src back
    batch --exclude '[mu]*' decode out back -- -c --unpack
    gives ''
    holds back/known.json '{"list":[1]}\n'
}

@test "a packed file that is damaged gives no markers" {
    put src/a.toon '"(=in every row)":\n  a: 1\n"(=rows)"[2]{a}:\n  1\n  2\n'
    batch decode src out
    fails 1 'toon-decode: src/a.toon'
    [ ! -e out/a.json ]
}

@test "decode's options hold for packed files, and those for replies still work" {
    sample_tree
    toon-batch.sh --exclude nested.json pack src out -- --name log
    rm -r out/.toon-batch
    batch decode out back -- --name log -l
    gives ''
    cmp src/log.jsonl back/log.json
    put replies/a.toon 'Here:\n```\nt[1]{a}:\n  1\n```\n'
    batch decode replies back -- --reply -c
    [ "$status" -eq 0 ]
    holds back/a.json '{"t":[{"a":1}]}\n'
}

@test "the trees of earlier releases decode to their data" {
    cp -R "$ROOT"/tests/data/batch-[12] . && chmod -R u+w .
    grep -F '(=in every row)' batch-2/json/log.json
    prepare decode batch-1/toon batch-1/json -- -c
    prepare decode batch-2/toon batch-2/json -- -c
    cmp batch-1/src/marked.json batch-1/json/marked.json
    diff <(jq -cS '.[]' batch-2/json/log.json) batch-2/src/log.jsonl
}

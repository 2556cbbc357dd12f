#!/usr/bin/env bats
# toon-batch.sh --exclude.
# shellcheck disable=SC2154 # run sets stderr

load helpers
load toon-batch

names=(.hidden a a.min b/a b/c/a b/c/d d.json/e x/b/a x/tmp/e)

# Makes src, which has the names, and gone/, where they were converted and then removed.
make_trees() {
    local name
    for name in "${names[@]}"; do put "src/$name.json" 1; done
    put gone/src/stays.ndjson 1 && cp -R src gone/
    prepare encode gone/src gone/before
    rm -r gone/src && put gone/src/stays.ndjson 1
}

# leaves_out NAMES GLOB...: of the names, a run converts all but these, and once all have gone,
# --delete spares the outputs of just these.
leaves_out() {
    local name glob options=() missing=() spared=()
    [ -d gone ] || make_trees
    rm -rf out gone/out && cp -R gone/before gone/out
    for glob in "${@:2}"; do options+=(--exclude "$glob"); done
    batch -j 1 "${options[@]}" encode src out
    gives ''
    batch --delete "${options[@]}" encode gone/src gone/out
    fails 0
    for name in "${names[@]}"; do
        [ -e "out/$name.toon" ] || missing+=("$name")
        [ ! -e "gone/out/$name.toon" ] || spared+=("$name")
    done
    echo "${*:2}: left out ${missing[*]}; spared ${spared[*]}"
    [[ ${missing[*]} == "$1" && ${spared[*]} == "$1" ]]
}

@test "a glob without a slash matches the name of a file or folder at any depth" {
    leaves_out 'a b/a b/c/a x/b/a' a.json
    leaves_out 'b/a b/c/a b/c/d x/b/a' b
    leaves_out '.hidden' '.*'
    leaves_out 'a.min x/tmp/e' '*.min.*' 't[l-n]?'
    leaves_out '' a A.json 'x*e.json' src
}

@test "a glob with a slash matches the end of a path, in whole names" {
    leaves_out 'b/a x/b/a' b/a.json
    leaves_out 'b/a b/c/a x/b/a' '*/a.json'
    leaves_out 'a b/a b/c/a x/b/a' '**/a.json'
    leaves_out 'b/a b/c/a x/b/a' 'b/*a.json'
    leaves_out '' mp/e.json src/a.json
}

@test "a leading slash ties a glob to SRC, and a trailing one to folders" {
    leaves_out a /a.json
    leaves_out 'b/a b/c/a b/c/d' ./b
    leaves_out 'a a.min' '/a*.json'
    leaves_out '.hidden a a.min d.json/e' '/*.json'
    leaves_out b/a '/*/a.json'
    leaves_out 'b/a b/c/a x/b/a' '/**/a.json'
    leaves_out d.json/e d.json/
    leaves_out x/tmp/e /x/tmp/
}

@test "a glob is never run or split, and a backslash makes a character plain" {
    local name
    for name in '*' '[a]' a 'a b' -o $'new\nline' '!'; do put "src/$name.json" 1; done
    batch encode src out --exclude='\*.json' --exclude '\[a].json' --exclude 'a b.json' \
        --exclude -o.json --exclude $'new\n*' --exclude '!*'
    gives ''
    [ "$(ls out)" = a.toon ]
}

@test "what is excluded is not opened, checked or in another's way" {
    put src/a.json 1
    put src/a.jsonl '{'
    mkdir -m 0 src/private
    batch_unprivileged --exclude private --exclude '*.jsonl' encode src out
    gives ''
    holds out/a.toon '1\n'
    batch_unprivileged --check --exclude private --exclude '*.jsonl' encode src out
    gives ''
}

@test "no output replaces an excluded source" {
    put old/a.toon 'a: 1\n'
    put old/old/a.toon 'a: 2\n'
    batch --exclude /a.toon upgrade old .
    fails 1 'would replace another source'
    holds old/a.toon 'a: 1\n'
}

@test "a glob that names nothing below SRC is bad usage" {
    numbered 1
    for glob in '' / ./ .; do
        batch --exclude "$glob" encode src out
        fails 2 --exclude
    done
}

#!/usr/bin/env bats
# toon-pack and toon-fit on real files, from the folder DATA.
# shellcheck disable=SC2016 # $in is jq's

load ../helpers

setup() {
    common_setup
    [ -n "${DATA:-}" ] || skip 'DATA names no folder'
}

# packs_within MEAN FILE...
packs_within() {
    for file in "${@:2}"; do
        packed=$(toon-pack "$file" | toon-count)
        toon-pack --format json "$file" >compact.json
        json=$(toon-count <compact.json)
        [ "$packed" -le "$json" ]
        echo "[$packed,$json]" >>counts
        toon-pack --format packed "$file" | toon-decode --unpack -c | cmp - compact.json
        satisfies --slurpfile in "$file" '. == $in[0]' compact.json
    done
    mean=$(jq -s 'map(.[0] / .[1] | log) | add / length | exp' counts)
    echo "# geometric mean against compact JSON: $mean" >&3
    satisfies -n "$mean <= $1"
}

@test "data sets unpack exactly, cost no more than JSON, and take at most 0.55 of it" {
    packs_within 0.55 "$DATA"/*.json
}

@test "API responses do too" {
    [ -d "$DATA/../payloads" ] || skip 'no payloads lie beside DATA'
    packs_within 0.55 "$DATA"/../payloads/*.json
}

@test "every file fits each budget, and uses most of it if something was left out" {
    for file in "$DATA"/*.json "$DATA"/../payloads/*.json; do
        [ -f "$file" ] || continue
        for budget in 200 1000 4000; do
            toon-fit -n $budget "$file" >out
            tokens=$(toon-count <out)
            [ "$tokens" -le $budget ]
            # A record is kept whole, so the room for one may stay free.
            ! grep -q 'left out' out || [ $(((tokens + 50) * 10)) -ge $((budget * 8)) ]
        done
    done
}

@test "the cases for packing, records, retrievers and outputs pass" {
    [ -d "$DATA/../cases" ] || skip 'no cases lie beside DATA'
    python3 "$DATA"/../cases/run.py "$DATA"/../cases/{packing,records,retrievers,outputs}.jsonl
}

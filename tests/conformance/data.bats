#!/usr/bin/env bats
# Real files, from the folder DATA.

load ../helpers

@test "every data file round-trips with each delimiter" {
    [ -n "${DATA:-}" ] || skip 'DATA names no folder'
    for file in "$DATA"/*.json; do
        for delimiter in comma tab pipe; do
            toon-encode -d "$delimiter" "$file" | toon-decode >back.json
            jq -en --slurpfile a "$file" --slurpfile b back.json '$a == $b'
        done
    done
}

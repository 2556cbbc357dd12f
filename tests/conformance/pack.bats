#!/usr/bin/env bats
# toon-pack on real files, from the folder DATA.

load ../helpers

setup() {
    common_setup
    [ -n "${DATA:-}" ] || skip 'DATA names no folder'
}

@test "no data file packs to more than JSON or plain TOON, and their geometric mean is at most 0.66" {
    for file in "$DATA"/*.json; do
        packed=$(toon-pack "$file" | toon-count)
        json=$(toon-encode "$file" | toon-decode -c | toon-count)
        [ "$packed" -le "$json" ]
        [ "$packed" -le "$(toon-encode "$file" | toon-count)" ]
        echo "[$packed,$json]" >>counts
    done
    mean=$(jq -s 'map(.[0] / .[1] | log) | add / length | exp' counts)
    echo "# geometric mean against compact JSON: $mean" >&3
    jq -en "$mean <= 0.66"
}

@test "every data file unpacks to its values" {
    for file in "$DATA"/*.json; do
        toon-pack --format packed "$file" | toon-decode --unpack >back.json
        jq -en --slurpfile a "$file" --slurpfile b back.json '$a == $b'
    done
}

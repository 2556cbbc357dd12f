#!/usr/bin/env bats
# The shared replies, whose labels are the facts that can be recovered with certainty.
# shellcheck disable=SC2154,SC2016 # bats' run sets status and output; $got is jq's

load ../helpers

setup() {
    SHARED=$(cd "$ROOT" && cd "${FIXTURES:-/nonexistent}/.." 2>/dev/null && pwd) ||
        skip 'the shared material is not there'
    [ -d "$SHARED/replies" ] || skip 'the shared replies are not there'
    needs jq
    common_setup
}

# JSON is the jq branch's to read, so here it must be refused.
is_json() {
    grep -Eq '^[[{] *([{"]|$)' "$1"
}

@test "each shared reply gives just its labelled facts, or is refused" {
    local reply label tried=0
    for reply in "$SHARED"/replies/*.txt; do
        label=${reply%.txt}.json
        echo "$reply"
        run --separate-stderr toon-decode --facts --partial "$reply"
        if is_json "$reply" || [ "$(jq -r .outcome "$label")" = reject ]; then
            fails 1
        else
            [ "$status" -eq 0 ]
            satisfies --argjson got "$output" '.facts == $got' "$label"
        fi
        tried=$((tried + 1))
    done
    [ "$tried" -gt 0 ]
}

@test "the cases for replies pass" {
    needs python3
    python3 "$SHARED/cases/run.py" "$SHARED/cases/replies.jsonl" "$SHARED/cases/answers.jsonl"
}

@test "nothing in the JSON Schema Test Suite is wrongly accepted or changed" {
    [ -d "${JSON_SCHEMA_SUITE:-}" ] || skip 'JSON_SCHEMA_SUITE is not set to a copy of it'
    /usr/bin/python3 -B "$ROOT/tests/conformance/json_schema.py" "$JSON_SCHEMA_SUITE"/tests/draft2020-12/*.json
}

@test "the wrapped fact table gives its three facts, silently, and is valid" {
    run --separate-stderr toon-decode --facts -c "$SHARED/cases/wrapped-facts.txt"
    gives "$(jq -c . "$SHARED/cases/wrapped-facts.json")"
    toon-validate --facts "$SHARED/cases/wrapped-facts.txt"
}

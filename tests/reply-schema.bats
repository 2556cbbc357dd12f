#!/usr/bin/env bats
# toon-decode --schema and --prompt.
# shellcheck disable=SC2154,SC2016 # bats' run sets status, output and stderr; $ref is JSON Schema's

load helpers

ROW='{"type": "object", "required": ["zip", "size"], "additionalProperties": false, "properties": {
    "zip": {"type": "string", "description": "Postal code"}, "size": {"$ref": "#/$defs/Size"},
    "share": {"type": "number", "maximum": 1}}}'
TOWNS='{"$defs": {"Size": {"enum": ["small", "very_large"]}}, "type": "object",
    "required": ["towns"], "properties": {"towns": {"type": "array", "items": '$ROW'}}}'
BERLIN='{"towns":[{"zip":"10115","size":"very_large"}]}'

# with SCHEMA REPLY [OPTION]...
with() {
    echo "$1" >schema.json
    given "$2" toon-decode --schema schema.json -c "${@:3}"
}

# settles SCHEMA TEXT [JSON]: a field with that schema and text has that value, or is refused.
settles() {
    with "{\"required\": [\"v\"], \"properties\": {\"v\": $1}}" "v: $2\n"
    if [ $# -eq 2 ]; then fails 1; else [ "$output" = "{\"v\":$3}" ] || show_result; fi
}

@test "a value is settled only where its schema leaves no doubt" {
    settles '{"type": "string"}' 1.10 '"1.10"'
    settles '{"type": "string"}' null
    settles '{"type": ["string", "integer"]}' 7 7
    settles '{"type": "integer"}' '"007"' 7
    settles '{"type": "integer"}' 1.5
    settles '{"type": "integer"}' 1,200
    settles '{"type": "number"}' 85%
    settles '{"type": "number", "maximum": 1}' 85% 0.85
    settles '{"maximum": 1, "type": "number"}' 1.00000000000000000001
    settles '{"anyOf": [{"type": "boolean"}, {"type": "null"}]}' Yes true
    settles '{"enum": ["A", "B"]}' a '"A"'
    settles '{"enum": ["A", "B"]}' A-
    settles '{"enum": ["ab", "AB"]}' Ab
    settles '{"type": "string", "maxLength": 2}' 東京 '"東京"'
    settles '{"type": "array", "items": {"type": "string"}}' 'a, 2' '["a","2"]'
    settles '{"type": "array", "items": {"type": "string"}}' 'too slow, and costly'
}

@test "the schema tells which table is meant, in TOON, Markdown or JSON" {
    local reply
    for reply in 'towns[1]{zip,size}:\n  10115,Very Large\n\nSizes:\n\nkey[1]{size,means}:\n  small,x\n' \
        'cities[1]{ZIP,Size,share}:\n  10115,very_large,null\n' \
        '| Zip | Size |\n|-|-|\n| `10115` | **very large** |\n' '[{"zip": 10115, "size": "very_large"}]'; do
        with "$TOWNS" "$reply" --json
        [ "$output" = "$BERLIN" ] || show_result
    done
    with "$TOWNS" 'towns[1]{name}:\n  Berlin\n'
    fails 1 "no column 'zip'"
}

@test "a row that the schema rejects is dropped and named" {
    with "$TOWNS" 'towns[3]:\n- zip: 1\n  size: huge\n- zip: 10115\n  size: very_large\n- zip: 2\n'
    [ "$output" = "$BERLIN" ]
    says ":2:1: warning: dropped a row: size 'huge' is not small or very_large" ':6:1: warning: dropped a row'
    with '{"type": "array", "minItems": 2, "items": {"required": ["a"]}}' '[2]:\n  - a: 1\n  - b: 2\n'
    fails 1 'at least 2 items'
    with '{"type": "array", "items": {"type": "integer"}}' '[2]: 1,two\n'
    fails 1 "'two' is not an integer"
}

@test "text that may go on, or is the prompt's own, is never returned as whole" {
    local schema='{"properties": {"why": {"type": "string"}, "tags": {"type": "array"}}}' reply
    for reply in 'why:\nIt is fast.\n' 'why: Two points:\n- a\n' 'why: It is fast.\nIt is cheap.\n' \
        'why: <text>\n' 'tags[N|]: a|...\n' 'tags[N]: a,\nb\n' 'tags[N]: none\n' 'tags: a|b\n'; do
        with "$schema" "$reply"
        fails 1
    done
    with "$schema" 'why: >\n  It is\n  fast.\ntags[N]:\n- a\n\n- b\n'
    [ "$output" = '{"why":"It is fast.","tags":["a","b"]}' ]
    with "$TOWNS" 'towns[1]{zip,size}:\n  10115,very_large\nNot these:\nother[1]{zip,size}:\n  1,small\n'
    [ "$output" = "$BERLIN" ]
}

@test "a schema that holds itself is followed to any depth" {
    with '{"properties": {"n": {"type": "string"}, "in": {"type": "array", "items": {"$ref": "#"}}}}' \
        'n: 1\nin[1]:\n  - n: 2\n    in[1]{n}:\n      3\n'
    gives '{"n":"1","in":[{"n":"2","in":[{"n":"3"}]}]}'
}

@test "a schema that cannot be enforced is bad usage" {
    local case
    for case in '{"properties": {"a": {"pattern": "x"}}}|pattern' '{"oneOf": []}|oneOf' \
        '{"$ref": "other.json"}|not in this file' '{"anyOf": [{"$ref": "#"}]}|circle' \
        '{"type": "text"}|type must be' '{"items": [{}]}|tuple' '{"a": |schema.json:'; do
        with "${case%|*}" 'a[1]: x\n'
        fails 2 "${case#*|}"
    done
    with '{"format": "uri", "x-note": 1, "properties": {"pattern": {}}}' 'pattern[1]: x\n'
    gives '{"pattern":["x"]}'
}

@test "the prompt is a template that reads as the schema's value once it is filled in" {
    with "$TOWNS" '' --prompt
    [[ $output == *'towns[N|]{zip|size|share}:'*'<text: Postal code>|<small or very_large>|'*'\" \\ \n'* ]]
    with "$TOWNS" "$(sed -n 's/^towns\[N/towns[1/p' <<<"$output")\n  10115|very_large|null\n"
    gives "$BERLIN"
    run --separate-stderr toon-decode --prompt
    fails 2 '--prompt needs'
}

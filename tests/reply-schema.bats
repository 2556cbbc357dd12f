#!/usr/bin/env bats
# toon-decode --schema and --prompt.
# shellcheck disable=SC2154,SC2016 # bats' run sets status, output and stderr; $ref is JSON Schema's

load helpers

ROW='{"type": "object", "required": ["zip", "size"], "additionalProperties": false, "properties": {
    "zip": {"type": "string", "description": "Postal code"}, "size": {"$ref": "#/$defs/Size"},
    "share": {"type": "number", "maximum": 1}}}'
TOWNS='{"$defs": {"Size": {"enum": ["small", "very_large"]}}, "type": "object",
    "required": ["towns"], "properties": {"towns": {"type": "array", "items": '$ROW'}}}'
PET='{"oneOf": [{"type": "object", "properties": {"kind": {"const": "cat"}, "lives": {"type": "integer"}}},
    {"type": "object", "properties": {"kind": {"const": "dog"}, "breed": {"type": "string"}}}]}'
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

@test "a number that breaks a rule does not get in as text, nor text as a number" {
    settles '{"maximum": 3}' 3.5
    settles '{"anyOf": [{"type": "number", "maximum": 3}, {"type": "string"}]}' 3.5
    settles '{"maxLength": 1}' '"12"'
    settles '{"not": {"type": "integer"}}' 7
    with '{"properties": {"v": {"type": "string"}}}' '{"v": false}\n'
    fails 1 "'false' is not text"
}

@test "a schema's numbers may be spelled in any way" {
    settles '{"type": "string", "maxLength": 2.0}' ab '"ab"'
    settles '{"type": "string", "maxLength": 2E0}' abc
    settles '{"type": "string", "minLength": 0.1e2}' abc
    settles '{"enum": [1.0, 1E3]}' 1000 1000
}

@test "multipleOf is exact" {
    settles '{"multipleOf": 0.01}' 19.99 19.99
    settles '{"multipleOf": 0.01}' 19.991
    settles '{"multipleOf": 1.5}' -4.5 -4.5
    settles '{"multipleOf": 2500}' 0 0
    settles '{"multipleOf": 2500}' 500
    settles '{"multipleOf": 64}' 1e300 1e+300
    settles '{"multipleOf": 3}' 1e300
    settles '{"multipleOf": 2}' 9007199254740993
}

@test "a pattern means what it does in JavaScript" {
    local case
    for case in '^a$|"a\\n"' '^\\d$|٣' '^\\w$|é' '^a.b$|"a\\rb"' '^\\S$|"\\u00a0"' '^[^\\S]$|x' '^\\v$|"\\n"' '[]|a'; do
        settles "{\"type\": \"string\", \"pattern\": \"${case%|*}\"}" "${case#*|}"
    done
    for case in 'b|abc' '^\\u00e9$|é' '^\\u{1F642}$|🙂' '^[\\uD83D\\uDE42]$|🙂' '^.$|🙂' '^a\\sb$|a　b' \
        '^[\\s\\S]+$|a 🙂' '^[\\w-.]+$|a-b.c' '^[^]$|x' '^[.]\\.$|..' '^\\p{L}$|é' '^\\d+$|007'; do
        settles "{\"type\": \"string\", \"pattern\": \"${case%|*}\"}" "${case#*|}" "\"${case#*|}\""
    done
}

@test "a pattern that takes too long refuses the reply, even where a failed match would pass" {
    local long rule
    long=$(head -c 200000 /dev/zero | tr '\0' a)
    for rule in '{"pattern": "^(a|a?)+$"}' '{"pattern": "[a-z]+!x"}' '{"not": {"pattern": "^(a|a?)+$"}}'; do
        with "{\"properties\": {\"v\": $rule}}" "v: $long!-x\n" --partial
        fails 1 'takes too much work'
    done
    settles '{"pattern": "^[a-z]+$"}' "$long" "\"$long\""
}

@test "dates, times and uuids are checked, and other formats are not" {
    local case
    for case in date=2024-02-29 time=14:30:00 time=14:30:00.25+01:00 date-time=2026-05-01T14:30:00 \
        date-time=1998-12-31T15:59:60-08:00 uuid=2EB8AA08-aa98-11ea-b4aa-73b441d16380 email=nobody; do
        settles "{\"format\": \"${case%=*}\"}" "${case#*=}" "\"${case#*=}\""
    done
    for case in date=2100-02-29 date=2026-5-1 date=2026-04-31 time=24:00:00 time=14:30 time=14:30:60 \
        time=14:30:00. time=14:30:00+01:00Z date-time=2026-05-01 uuid=2eb8aa08-aa98-11ea-b4aa-73b441d1638g; do
        settles "{\"format\": \"${case%=*}\"}" "${case#*=}"
    done
}

@test "tuples, sets and the keys of a dictionary are enforced" {
    local tuple set='{"properties": {"v": {"uniqueItems": true}}}'
    for tuple in '"prefixItems": [{"type": "string"}, {"type": "integer"}], "items": false' \
        '"items": [{"type": "string"}, {"type": "integer"}], "additionalItems": false'; do
        with "{\"properties\": {\"v\": {$tuple}}}" 'v[2]: 7,7\n'
        gives '{"v":["7",7]}'
        with "{\"properties\": {\"v\": {$tuple}}}" 'v[3]: 7,7,7\n'
        fails 1
    done
    with '{"prefixItems": [{"required": ["a"]}, {}], "type": "array"}' '[{"b": 1}, {"a": 2}]\n' --partial
    fails 1
    with "$set" '{"v": [1, "1", [1], {"a": 1}, {"a": 2}, true]}\n'
    gives '{"v":[1,"1",[1],{"a":1},{"a":2},true]}'
    with "$set" '{"v": [{"a": 1e21, "b": 2}, 3, {"b": 2.0, "a": 1000000000000000000000}]}\n'
    fails 1
    settles '{"type": "object", "propertyNames": {"enum": ["red"]}}' '\n  red: 1' '{"red":1}'
    settles '{"type": "object", "propertyNames": {"enum": ["red"]}}' '\n  tan: 1'
    says 'whose keys are red'
    settles '{"patternProperties": {"^z": {"type": "string"}}}' '\n  zip: 1\n  n: 1' '{"zip":"1","n":1}'
}

@test "a union's tag picks the form that types the value, and that names the fault" {
    settles "$PET" '\n  kind: Dog\n  breed: 101' '{"kind":"dog","breed":"101"}'
    settles "$PET" '\n  kind: cat\n  lives: many'
    says "lives 'many' is not an integer"
    settles '{"oneOf": [{"type": "integer"}, {"minimum": 2}]}' 1 1
    settles '{"oneOf": [{"type": "integer"}, {"minimum": 2}]}' 3
}

@test "the parts of an allOf are read as one object" {
    local both='{"allOf": [{"properties": {"zip": {"type": "string"}}}, {"required": ["n"]}]}'
    with "$both" 'ZIP: 10115\nn: 1\n'
    [ "$status" -eq 0 ]
    [ "$output" = '{"zip":"10115","n":1}' ]
    with "$both" 'zip: 10115\n'
    fails 1 'n is missing'
}

@test "unquoted JSON in a field is a container where the schema takes one" {
    settles '{"type": "object"}' '{}' '{}'
    settles '{}' '{"a": [1.50]}' '{"a":[1.5]}'
    settles '{}' '"{}"' '"{}"'
    settles '{"type": "string"}' '{}' '"{}"'
}

@test "a schema is found in a tool or a response format" {
    local wrapper schema='{"$defs": {"N": {"maximum": 5}}, "properties": {"n": {"$ref": "#/$defs/N"}}}'
    for wrapper in '{"name": "t", "description": "d", "input_schema": %s}' '{"name": "t", "inputSchema": %s}' \
        '{"type": "function", "function": {"name": "t", "parameters": %s}}' \
        '{"type": "function", "name": "t", "parameters": %s}' \
        '{"type": "json_schema", "json_schema": {"name": "t", "strict": true, "schema": %s}}'; do
        with "${wrapper/\%s/$schema}" '{"n": 5}\n'
        gives '{"n":5}'
        with "${wrapper/\%s/$schema}" '{"n": 6}\n'
        fails 1 "n '6' is not a number up to 5"
    done
}

@test "the schema tells which table is meant, in TOON, Markdown or JSON" {
    local reply
    for reply in 'towns[1]{zip,size}:\n  10115,Very Large\n\nSizes:\n\nkey[1]{size,means}:\n  small,x\n' \
        'cities[1]{ZIP,Size,share}:\n  10115,very_large,null\n' \
        '| Zip | Size |\n|-|-|\n| `10115` | **very large** |\n' '[{"zip": 10115, "size": "very_large"}]'; do
        with "$TOWNS" "$reply"
        [ "$status" -eq 0 ]
        [ "$output" = "$BERLIN" ] || show_result
    done
    with "$TOWNS" 'towns[1]{name}:\n  Berlin\n'
    fails 1 "no column 'zip'"
}

@test "with --partial, a row that the schema rejects is dropped and named" {
    with "$TOWNS" 'towns[3]:\n- zip: 1\n  size: huge\n- zip: 10115\n  size: very_large\n- zip: 2\n' --partial
    [ "$status" -eq 0 ]
    [ "$output" = "$BERLIN" ]
    says ":2:1: warning: dropped a row: size 'huge' is not small or very_large" ':6:1: warning: dropped a row'
    with '{"type": "array", "minItems": 2, "items": {"required": ["a"]}}' '[2]:\n  - a: 1\n  - b: 2\n' --partial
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
    [ "$status" -eq 0 ]
    [ "$output" = '{"why":"It is fast.","tags":["a","b"]}' ]
    with "$TOWNS" 'towns[1]{zip,size}:\n  10115,very_large\nNot these:\nother[1]{zip,size}:\n  1,small\n' --partial
    [ "$status" -eq 0 ]
    [ "$output" = "$BERLIN" ]
}

@test "a schema that holds itself is followed to any depth" {
    with '{"properties": {"n": {"type": "string"}, "in": {"type": "array", "items": {"$ref": "#"}}}}' \
        'n: 1\nin[1]:\n  - n: 2\n    in[1]{n}:\n      3\n'
    gives '{"n":"1","in":[{"n":"2","in":[{"n":"3"}]}]}'
}

@test "a schema that cannot be enforced is bad usage" {
    local case
    for case in '{"properties": {"a": {"contains": {}}}}|contains' '{"oneOf": []}|oneOf' \
        '{"$ref": "other.json"}|not a path in this file' '{"anyOf": [{"$ref": "#"}]}|circle' \
        '{"not": {"allOf": [{"$ref": "#"}]}}|circle' '{"pattern": "a("}|cannot be used' \
        '{"items": {"$id": "http://example.org/a", "$ref": "#"}}|inner $id' \
        '{"multipleOf": 0}|above 0' '{"minItems": 1.5}|whole number' \
        '{"name": "Ada", "age": 36}|constrains nothing' '{"type": "text"}|type must be' '{"a": |schema.json:'; do
        with "${case%|*}" 'a[1]: x\n'
        fails 2 "${case#*|}"
    done
    with '{"format": "uri", "x-note": 1, "properties": {"pattern": {}}}' 'pattern[1]: x\n'
    gives '{"pattern":["x"]}'
}

@test "the prompt is a template that reads as the schema's value once it is filled in" {
    with "$TOWNS" '' --prompt
    [[ $status -eq 0 && $output == *'towns[N|]{zip|size|share}:'*'<text: Postal code>|<small or very_large>|'*'\" \\ \n'* ]]
    with "$TOWNS" "$(sed -n 's/^towns\[N/towns[1/p' <<<"$output")\n  10115|very_large|null\n"
    gives "$BERLIN"
    run --separate-stderr toon-decode --prompt
    fails 2 '--prompt needs'
}

@test "the prompt shows each format, pattern, position and branch" {
    with '{"required": ["on", "sku", "at", "pet"], "properties": {"on": {"format": "date", "type": "string"},
        "sku": {"type": "string", "allOf": [{"pattern": "^A"}, {"pattern": "Z$"}]}, "pet": '"$PET"',
        "at": {"type": "array", "prefixItems": [{"type": "number"}, {"type": "boolean"}], "maxItems": 2},
        "ids": {"type": "array", "uniqueItems": true, "items": {"$ref": "#"}}}}' '' --prompt
    [ "$status" -eq 0 ]
    diff - <(sed -n '3,/^$/p; $p' <<<"$output") <<'END'
on: <a date as YYYY-MM-DD>
sku: <text matching /^A/ matching /Z$/>
pet:
  kind: cat
  lives: <an integer>?
<or>
pet:
  kind: dog
  breed: <text>?
at[2|]: <a number>|<true or false>
ids[N]:
  - <the same form as the whole reply>

- ids may be left out, and is a list with no repeats
END
}

@test "a program links PCRE2 only if it reads replies" {
    [[ -z ${SANITIZED:-} && -f $BIN/../libtoon.a ]] || skip 'needs the plain library'
    echo '#include <toon.h>
        int main(void) { return !toon_encode_buffer("1", 1, 0, 0, 0) || !toon_decode_buffer("1", 1, 0, 0, 0); }' >convert.c
    echo '#include <toon_prompt.h>
        int main(void) { return !toon_reply_prompt(0, 0, 0); }' >reply.c
    cc -I"$ROOT/src/include" convert.c "$BIN/../libtoon.a"
    ./a.out
    run ! cc -I"$ROOT/src/include" reply.c "$BIN/../libtoon.a"
    [[ $output == *pcre2_* ]]
}

@test "the prompt asks for Pydantic's Decimal as a number, and keeps any other text beside one" {
    local decimal='{"type": "string", "pattern": "^(?!^[-+.]*$)[+-]?0*\\d*\\.?\\d*$"}'
    with '{"required": ["a", "b", "c"], "properties": {"a": {"anyOf": [{"type": "number"}, '"$decimal"']},
        "b": {"anyOf": [{"type": "number"}, {"type": "string", "pattern": "^n/a$"}]}, "c": '"$decimal"'}}' '' --prompt
    [ "$status" -eq 0 ]
    [[ $output == *$'\na: <a number>\nb: <a number or text matching /^n/a$/>\nc: <text matching /^(?!'* ]]
}

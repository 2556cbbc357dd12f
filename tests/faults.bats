#!/usr/bin/env bats
# Every allocation, read and write of each command fails in turn. Under the sanitizers, a leak
# on the way out changes the exit status.

load helpers

setup() {
    common_setup
    faulty=$BIN/../faulty
    [ -d "$faulty" ] || skip 'the linker here cannot wrap calls'
    printf '%s\n' '{"t":[{"a":1.50,"n":{"x":"\u00e9\n"}},{"n":{"x":"\u0000"},"a":2}],"k":0,"k":[[1],{}]}' >../in.json
    { echo '{' && seq -f '"k%g":1,' 30 && echo '"k":1}'; } >>../in.json
    toon-encode --no-strict ../in.json >../in.toon
    printf 'a.b: 1\na.c[1]{x,x}:\n  1,2\na.b: "\\u0000"\n' >../folded.toon
    printf 'Here:\nfacts[N]{title|summary|source|tags|relevance_score}:\nA|"b" c|web|x,y|85%%\n' >../reply.txt
    toon-decode --facts ../reply.txt >../facts.json 2>/dev/null
    toon-encode --facts ../facts.json >../table.txt
    seq 6 | jq -c '{path: "p\(.)", content: "text", score: (1 / .), same: true} + if . > 2 then {list: [.]} else {} end' >../chunks.jsonl
}

# Each run starts in a folder that holds only the old `out`. Facts differ in their id and date.
attempt() {
    rm -rf ./* && echo old >out
    status=0
    "$faulty/$1" "${@:2}" <"$input" >../stdout 2>../stderr || status=$?
    result=$({ cat ../stdout out && { [ ! -e store/entries.jsonl ] || cat store/entries.jsonl; }; } |
        sed -E 's/"(id|found_date)": ?"[^"]*"//g')
    prints_nothing find . "$TMPDIR" -name '*toon*'
}

# sweep INPUT COMMAND...: a run gives the right result all the same, or fails and destroys nothing.
# EVERY=N fails only each Nth call.
sweep() {
    input=../$1
    shift
    attempt "$@"
    [ "$status" -eq 0 ]
    local wanted=$result kind at failures=0
    FAULT=stutter attempt "$@"
    [[ $status -eq 0 && $result == "$wanted" ]]
    for kind in allocation read write; do
        FAULT=$kind FAULT_COUNT=../count attempt "$@"
        for ((at = $(<../count); at > 0; at -= ${EVERY:-1})); do
            FAULT=$kind FAULT_AT=$at attempt "$@"
            [[ $status -eq 0 && $result == "$wanted" ]] && continue
            failures=$((failures + 1))
            # What the store has taken stays stored, even if the timeline or the printing then fails.
            [[ $status -eq 3 && ($result == old || ($1 == fact-store && $wanted == *"$result")) ]] &&
                grep -qE 'out of memory|Input/output error|No space left' ../stderr && continue
            echo "$*: $kind $at gave status $status" && cat ../stdout ../stderr && return 1
        done
    done
    [ "$failures" -gt 0 ]
}

@test "encoding survives each fault" {
    sweep in.json toon-encode --no-strict --name all -o out
    sweep facts.json toon-encode --facts --wrap
}

@test "decoding and validating survive each fault" {
    sweep in.toon toon-decode -o out
    sweep folded.toon toon-decode --no-strict --expand-paths --name a
    sweep in.toon toon-validate
    sweep table.txt toon-validate --facts
}

# shellcheck disable=SC2016 # $ref is JSON Schema's
@test "reading replies survives each fault" {
    sweep reply.txt toon-decode --facts
    sweep reply.txt toon-decode --reply --require title
    sweep table.txt toon-decode --facts
    echo '{"items": {"$ref": "#/$defs/a"}, "$defs": {"a": {"properties": {"a": {"anyOf":
        [{"enum": ["x"]}, {"type": "array"}]}}}}}' >../schema.json
    printf '%s\n' '[N]:' '- a: X' 'Or:' "[{'A': 'X\\u0020'}, {a: 'p,q'}, {b: ?}, {" >../loose.txt
    sweep loose.txt toon-decode --schema ../schema.json --partial
    sweep loose.txt toon-decode --schema ../schema.json --prompt
    head -n 1 "$ROOT/tests/fuzz/seeds/schema/branches" >../schema.json
    tail -n +2 "$ROOT/tests/fuzz/seeds/schema/branches" >../branches.txt
    sweep branches.txt toon-decode --schema ../schema.json
    sweep branches.txt toon-decode --schema ../schema.json --prompt
}

@test "counting, packing and unpacking survive each fault" {
    needs toon-pack
    toon-pack --format packed ../chunks.jsonl >../packed.toon
    sweep packed.toon toon-decode --unpack
    sweep in.toon toon-count -o out
    sweep facts.json toon-count --compare
    sweep chunks.jsonl toon-pack -o out
    sweep chunks.jsonl toon-pack --rag --max-tokens 40
}

@test "every transform survives each fault" {
    needs toon-pack
    cp "$ROOT"/tests/data/shop.* ..
    sweep shop.notation-2.toon toon-decode --unpack
    jq -c '.orders |= .[:7] | del(.days, .rare)' ../shop.json >../some.json
    EVERY=23 sweep some.json toon-pack
}

@test "fitting survives each fault" {
    needs toon-fit
    { seq -f 'line %g' 90 && cat ../chunks.jsonl ../chunks.jsonl; } >../mixed.txt
    EVERY=7 sweep mixed.txt toon-fit -n 120 -o out
}

@test "storing and searching survive each fault" {
    needs knowledge-search
    sweep facts.json fact-store store
    fact-store ../kept <../facts.json
    sweep facts.json knowledge-search -p ../kept --format toon --max-tokens 200 x
}

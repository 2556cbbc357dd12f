#!/usr/bin/env bats
# Claude's tokenizers against the counts that the API recorded, and budgets in their tokens.

load ../helpers

setup() {
    shared=$(cd "${FIXTURES:-/nonexistent}/.." 2>/dev/null && pwd) || skip 'FIXTURES is not there'
    [ -f "$shared/vocab/recorded.jsonl" ] || skip 'the recorded counts are not there'
    common_setup
    needs_claude_vocabularies
}

@test "each count and its frame equal the recorded count" {
    python3 -c 'import json, sys
for number, line in enumerate(sys.stdin.buffer):
    open(f"{number:05}", "wb").write(json.loads(line)["text"].encode())' <"$shared/vocab/recorded.jsonl"
    for tokenizer in claude-3:7 claude-4.7:11; do
        diff <(toon-count --json -t "${tokenizer%:*}" 0* | jq ".files[].tokens + ${tokenizer#*:}") \
            <(jq ".[\"${tokenizer%:*}\"]" "$shared/vocab/recorded.jsonl")
    done
    [ -e 00001 ]
}

@test "toon-pack and toon-fit keep their budgets in Claude's tokens" {
    export TOON_TOKENIZER=claude-4.7
    packed=0
    for file in "$shared"/payloads/*.json "$shared"/spec/SPEC.md; do
        for budget in 60 700 3000; do
            toon-fit -n $budget "$file" | toon-count --max $budget
            toon-pack --max-tokens $budget "$file" >out || continue
            toon-count --max $budget out
            packed=$((packed + 1))
        done
    done
    [ "$packed" -ge 10 ]
}

#!/usr/bin/env bats
# toon-decode --reply on random replies. SEED picks others, and SCALE multiplies their number.

load helpers

# Debian's modules are visible only to its own Python, which need not be the first on PATH.
PYTHON=/usr/bin/python3

holds() {
    needs "$PYTHON"
    "$PYTHON" -c 'import sys; sys.exit(sys.version_info < (3, 10))' || skip 'Python is before 3.10'
    # A sanitized command is several times slower to start.
    [ -z "${SANITIZED:-}" ] || export SCALE=${SCALE:-0.2}
    "$PYTHON" -B "$ROOT/tests/properties/replies.py" "$1"
}

@test "a valid document reads as itself in prose, fences and reasoning" {
    holds wrapped
}

@test "a reply cut at any byte gives no value that differs from the whole reply's" {
    holds cut
}

@test "every result of --schema passes an independent validator" {
    "$PYTHON" -c 'from jsonschema import Draft202012Validator' 2>/dev/null ||
        skip 'python3-jsonschema 4 is not there'
    holds schema
}

@test "any text, unquoted in any text field, is read whole or refuses the reply" {
    holds text
}

@test "a fact that is written as the prompt says is stored unchanged, in each format" {
    holds facts
}

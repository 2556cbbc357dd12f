#!/usr/bin/env bats
# The examples in the documentation print what it says they do.

load helpers

# check_pages PAGE...
check_pages() {
    local page wrong=0
    needs toon-count
    for page in "$@"; do
        (cd "$(mktemp -d)" && HOME=$(mktemp -d) "$ROOT/tests/examples.sh" "$page") || wrong=1
    done
    return "$wrong"
}

@test "the README's examples are right" {
    check_pages "$ROOT/README.md"
}

@test "every command's page has examples, and they are right" {
    check_pages "$ROOT"/man/*.1
}

@test "the examples in the pages on formats and topics are right" {
    check_pages "$ROOT"/man/*.[57]
}

@test "the demo shows a round trip, a comparison, an extraction and a search" {
    needs toon-count
    BIN=$BIN given '' demo.sh
    [[ $status -eq 0 && $output == *$'\nidentical\n'*'packed TOON'*'Set a timeout'*'- Set a timeout'* ]]
}

@test "a wrong output, a failure and a failure inside a pipeline are noticed" {
    # shellcheck disable=SC2016 # Markdown, not a command substitution
    printf '```\n%s\n```\n' $'$ echo one two\none ... three' '$ false' '$ false | cat' $'$ false; echo $?\n1' \
        $'>>> 1 + 1\n3' >page.md
    run -1 "$ROOT/tests/examples.sh" page.md
    [[ $output == *'5 examples, 4 wrong' ]]
}

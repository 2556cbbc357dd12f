#!/usr/bin/env bats
# toon-batch.sh --check.
# shellcheck disable=SC2154 # run sets stderr

load helpers
load toon-batch

@test "--check says what is stale and why, and writes nothing" {
    numbered 5
    batch --check encode src out
    [[ $status -eq 1 && ${#lines[@]} -eq 5 && ! -e out ]]
    batch encode src out
    batch encode --check src out
    gives ''
    rm out/1.toon out/.toon-batch/lock
    put src/2.json 0
    put out/3.toon 0
    put $'src/a\nb.json' 0
    put $'out/a\nb.toon' 0
    local before
    before=$(snapshot . "$TMPDIR" | grep -v ' \.$')
    batch encode src out --check
    [[ $status -eq 1 && -z $stderr ]]
    [ "$output" = 'src/1.json: no output
src/2.json: the source changed
src/3.json: the output changed
src/a\nb.json: no record of its output' ]
    [ "$(snapshot . "$TMPDIR" | grep -v ' \.$')" = "$before" ]
    batch encode src out --check -- -s
    [[ $output == *'src/4.json: the options or the version changed'* ]]
}

@test "upgrade --check in place lists only what would change or fail" {
    old_tree
    rm src/cr.toon src/neither.toon
    put src/new.toon 'a: []\n'
    batch upgrade --check src src
    [[ $status -eq 1 && ! -e src/.toon-batch ]]
    [ "$output" = 'src/alike.toon: needs upgrading
src/differs.toon: cannot be upgraded
src/rows.toon: needs upgrading' ]
}

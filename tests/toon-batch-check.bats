#!/usr/bin/env bats
# toon-batch.sh --check.
# shellcheck disable=SC2154 # run sets stderr

load helpers
load toon-batch

@test "--check says what is stale and why, and writes nothing" {
    numbered 5
    batch --check encode src out
    [[ $status -eq 1 && ${#lines[@]} -eq 5 && ! -e out ]]
    prepare encode src out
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
    [[ $status -eq 1 && $output == *'src/4.json: the options or the version changed'* ]]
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

# clone ARGUMENT...: converts src into out, and leaves them as a checkout would.
clone() {
    batch -j 1 "$@"
    gives ''
    rm -r out/.toon-batch
    touch -t 200101010000 out/*
}

@test "without records, right outputs pass in a read-only DEST, and nothing is written" {
    local before
    numbered 2
    put $'src/-a\n*.jsonl' '[NaN]'
    prepare encode src out -- -d pipe 2>/dev/null
    clone encode src out -- -d pipe
    chmod -R a-w out
    before=$(snapshot "$PWD" "$TMPDIR")
    batch_unprivileged --check encode src out -- -d pipe
    gives ''
    [ "$(snapshot "$PWD" "$TMPDIR")" = "$before" ]
}

@test "without records, outputs that are stale, cut short or missing fail" {
    numbered 5
    put src/6.json '[1,2]'
    clone encode src out
    put src/1.json '{"n":7}'
    put out/2.toon 'n: 2'
    put out/3.toon 'n: 3\nmore: 1\n'
    rm out/4.toon
    batch --check encode src out -- -d pipe
    [[ $status -eq 1 && -z $stderr && ! -e out/.toon-batch ]]
    [ "$output" = 'src/1.json: no record of its output
src/2.json: no record of its output
src/3.json: no record of its output
src/4.json: no output
src/6.json: no record of its output' ]
}

@test "without records, decode and upgrade are checked too" {
    local mode
    put src/a.toon 'a[0]:\n'
    for mode in decode upgrade; do
        clone $mode src out
        batch --check $mode src out
        gives ''
    done
    put src/a.toon 'b[0]:\n'
    for mode in decode upgrade; do
        batch --check $mode src out
        [[ $status -eq 1 && $output == src/a.toon:* ]]
    done
}

@test "without records, a large output that differs early is stale, and no error" {
    mkdir src
    seq 40000 >src/a.jsonl
    put out/a.toon 'old\n'
    batch --check encode src out
    [[ $status -eq 1 && $output == 'src/a.jsonl: no record of its output' && -z $stderr ]]
}

@test "a source that cannot be converted does not pass for an empty output" {
    put src/bad.json '{'
    mkfifo src/pipe.json
    put out/bad.toon ''
    put out/pipe.toon ''
    batch --check encode src out
    [[ $status -eq 1 && $output == "$(printf 'src/%s.json: cannot be converted\n' bad pipe)" ]]
    says src/bad.json:1:2: 'src/pipe.json: not a regular file'
    chmod 0 src/bad.json
    batch_unprivileged --check encode src out
    [ "$status" -eq 3 ]
    says 'Permission denied'
}

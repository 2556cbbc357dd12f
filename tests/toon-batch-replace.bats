#!/usr/bin/env bats
# toon-batch.sh replaces only what it wrote, unchanged.
# shellcheck disable=SC2016,SC2317 # stand-ins expand their own variables; check is called by name

load helpers
load toon-batch

# for_each_mode COMMAND: runs COMMAND MODE SOURCE OUTPUT on a tree whose files hold a number.
for_each_mode() {
    local mode
    needs toon-pack
    for mode in 'encode json toon' 'pack json toon' 'decode toon json' 'upgrade toon toon'; do
        rm -rf src out
        read -r mode from to <<<"$mode"
        put "src/a.$from" 1
        "$1" "$mode" "src/a.$from" "out/a.$to"
    done
}

@test "a file that it did not write is kept, unless forced" {
    check() {
        put "$3" mine
        for _ in 1 2; do
            batch "$1" src out
            fails 1 "$2: kept $3, as no record shows" --force
            holds "$3" mine
        done
        batch --force "$1" src out
        gives ''
        holds "$3" '1\n'
    }
    for_each_mode check
}

@test "an output that was edited is kept, whether or not its source changed, unless forced" {
    check() {
        prepare "$1" src out
        put "$3" '7\n'
        for content in 1 2; do
            put "$2" "$content"
            batch "$1" src out
            fails 1 "$2: kept $3, as it has changed since"
            holds "$3" '7\n'
        done
        batch --force "$1" src out
        gives ''
        holds "$3" '2\n'
    }
    for_each_mode check
}

@test "a file that holds what would be written is left as it is, and is an output from then on" {
    check() {
        put "$3" '1\n'
        touch -t 200101010000 "$3" && touch -t 200201010000 later
        batch "$1" src out
        gives ''
        [ "$3" -ot later ]
        put "$2" 2
        batch "$1" src out
        gives ''
        holds "$3" '2\n'
        put "$2" 3 && put "$3" '3\n'
        batch --check "$1" src out
        gives ''
        batch "$1" src out
        gives ''
    }
    for_each_mode check
}

@test "decoding beside the originals keeps them, and does the rest" {
    put data/a.json '{"a":1}'
    prepare encode data data
    put data/a.json '{"a":2}'
    put data/b.toon 'b: 1\n'
    batch decode data data -- -c
    fails 1 'kept data/a.json' '1 done'
    holds data/a.json '{"a":2}'
    holds data/b.json '{"b":1}\n'
}

@test "a file that appears or is edited during the run is kept" {
    numbered 2
    prepare encode src out
    rm out/1.toon && put src/2.json 5
    wrap_encoder 'echo mine >"out/$(basename "$file" .json).toon"'
    batch encode src out
    fails 1 'kept out/1.toon' 'kept out/2.toon'
    holds out/1.toon 'mine\n'
    holds out/2.toon 'mine\n'
    [ "$(ls -A out)" = $'.toon-batch\n1.toon\n2.toon' ]
}

@test "a file that was upgraded in place is still its user's" {
    put mine/a.toon 'a[0]:\n'
    put other/a.toon 'b: 1\n'
    prepare upgrade mine mine
    batch upgrade other mine
    fails 1 'kept mine/a.toon'
    holds mine/a.toon 'a: []\n'
}

@test "a file that cannot be read or written is kept" {
    numbered 2
    prepare encode src out
    put src/1.json 5 && put src/2.json 6
    chmod 200 out/1.toon && chmod 444 out/2.toon
    batch_unprivileged encode src out
    fails 3 'kept out/1.toon' 'cannot replace out/2.toon: Permission denied'
    chmod 644 out/*
    all_numbered 2
}

@test "what the records of each format name is replaced or deleted, and an edit is kept" {
    local format
    for format in 1 2; do
        cp -R "$ROOT/tests/data/batch-$format" $format && cd $format
        chmod -R u+w .
        put src/a.json '{"id":7}'
        put toon/c.toon 'id: mine\n'
        batch -j 1 encode src toon
        fails 1 'kept toon/c.toon, as it has changed' ' 1 failed'
        holds toon/a.toon 'id: 7\n'
        holds toon/c.toon 'id: mine\n'
        rm src/c.json src/eu/b.json
        batch --delete encode src toon
        fails 0 'removed toon/eu/b.toon' 'kept toon/c.toon'
        batch -j 1 decode toon json -- -c
        gives ''
        holds json/a.json '{"id":7}\n'
        put old/b.toon 'b: 1\n' && put old/a.toon 'c[0]:\n'
        batch -j 1 upgrade old new
        gives ''
        holds new/a.toon 'c: []\n'
        cd ..
    done
}

@test "a file that an earlier release upgraded in place is still its user's" {
    local format
    put other/a.toon 'b: 1\n'
    for format in 1 2; do
        cp -R "$ROOT/tests/data/batch-$format/old" $format
        chmod -R u+w $format
        batch upgrade other $format
        fails 1 "kept $format/a.toon"
    done
}

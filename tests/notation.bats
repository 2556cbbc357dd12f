#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016 # bats' run sets output and stderr; $ is jq's
# Packed TOON: what each transform writes, stored files, and the limit on unpacking.

load helpers

setup() {
    common_setup
    needs toon-pack
    shop=$ROOT/tests/data/shop
}

# writes PROGRAM TEXT...: what jq makes packs to something with each TEXT, and unpacks.
writes() {
    jq -nc "$1" >in.json
    toon-pack in.json >out
    toon-decode --unpack -c out | cmp - in.json
    for text in "${@:2}"; do
        grep -F -- "$text" out || { cat out && return 1; }
    done
}

@test "files of each notation unpack to what the release that wrote them gave" {
    # Notations 1 and 2 did not keep the order of keys, so each has the checksum of its own.
    sums=(_ 997697388 1375257088 "$(cksum <"$shop.json" | cut -d ' ' -f 1)")
    for notation in 1 2 3; do
        toon-validate --unpack "$shop.notation-$notation.toon"
        toon-decode --unpack -c "$shop.notation-$notation.toon" >out
        satisfies --slurpfile in "$shop.json" '. == $in[0]' out
        [ "$(cksum <out | cut -d ' ' -f 1)" = "${sums[notation]}" ]
    done
}

@test "fields that are stated ahead of the rows go back to their places" {
    writes '[range(20) | {kind: "a pod like any other", id: (. * 71), url: "https://example.org/things/\(. * 71)", n: ., m: -.}]' \
        '"(=field order)": kind id url n'
    writes '[range(20) | {"the kind": "a pod like any other", "the id": .}]' '"(=field order)"[2]: the kind,the id'
}

@test "no order is stated where the fields come back in their places" {
    writes '[range(20) | {id: ., kind: "a pod like any other"}]' '(=in every row)'
    run -1 grep order out
}

@test "fields that share a prefix go back to their places" {
    writes '"https://example.org/a/long/way/down/to/the/things/" as $p | {a: "\($p)1", n: 1, b: "\($p)2", c: "\($p)3", m: 2, d: "\($p)4", e: "\($p)5"}' \
        '(=fields with prefix' '"(=key order)": n b m d'
}

@test "rows whose keys stand in different orders show those orders" {
    writes '[range(30) | {first: ., second: -.} + if . % 2 == 0 then {a: 1, b: 2} else {b: 2, a: 1} end + {last: (. * 3)}]' \
        '{"a":1,"b":2}' '{"b":2,"a":1}' '(=other fields)'
    writes '[range(200) | {id: ., size: (. * 3), more: (. * 7)}] | .[90] |= {more, size, id}' '(=in parts)' '[90]{id,size,more}'
    writes '[{a: 1, b: 2}, {b: 3, a: 4}]'
    [ "$(toon-pack --format toon in.json)" = $'[2]{a,b}:\n  1,2\n  4,3' ]
}

@test "columns take an order that agrees with every row" {
    writes '[range(30) | [{a: ., c: 1}, {a: ., b: 2}, {a: ., c: -., b: .}][. % 3]]' '{a,"c (=absent if empty)","b (=absent if empty)"}'
}

@test "numbers keep their spelling in every form but the specification's" {
    echo '[{"v":3.10,"n":1.0},{"v":-0.0,"n":1E3}]' >in.json
    for format in auto packed json; do
        toon-pack --format $format in.json | toon-decode --unpack -c | cmp - in.json
    done
    toon-pack --format toon in.json | cmp - <(printf '[2]{v,n}:\n  3.1,1\n  0,1000\n')
}

@test "a URL is made from an id, and a < of its own is doubled" {
    writes '[range(9) | {id: (. * 71), url: "https://example.org/<all>/things/\(. * 71){/part}"}]' \
        'url: "https://example.org/<<all>/things/<id>{/part}"' '"(=rows)"[9]{id}:'
}

@test "a row that breaks a template keeps its own value" {
    writes '[range(30) | {id: (. * 71), url: "https://example.org/things/\(. * 71)"}] | .[4].url = "gone"' \
        '(=defaults; templates)' '284,gone'
}

@test "a value that seldom changes is not taken for part of a template" {
    writes '[range(30) | {kind: (if . == 9 then "x" else "example" end), id: (. * 71), url: "https://example.org/\(. * 71)"}]' \
        '"https://example.org/<id>"'
}

@test "an object that repeats is written once, and named by its id" {
    writes '[range(30) | {n: ., by: (. * . % 3 | {id: ., name: "Author number \(. * 5) of the team", admin: (. > 0)})}]' \
        '"(=look up by id)"[2:]{name,admin}:' '{n,by{id}}:'
}

@test "a value that the record has twice is named by its path" {
    writes '{head: {repo: {name: "a repository with a long name", stars: [range(20)]}}} | .base = {ref: 1, repo: .head.repo}' \
        '"repo (=same as)": head.repo'
}

@test "a path is not used where a nearer field has its first name" {
    writes '[range(40)] as $long | {a: {n: $long}, b: {a: {n: 1}, c: $long}}'
}

@test "a prefix does not end inside a date or a host's name" {
    writes '[range(30) | {at: "2026-01-\(. + 10)T10:00:00Z", url: "https://www.example.\(["org", "com"][. % 2])/\(. * . * 97)"}]'
    run -1 grep -E 'prefix (2026|https://www)' out
}

@test "arrays of records in rows become child rows" {
    writes '[range(9) | {id: ., lines: [range(3) as $n | {sku: "s\($n * .)", quantity: ($n + .), unit: "piece"}]}]' \
        '"lines (=rows of sku,quantity; json)"' '"lines (=in every item)":' '1|[["s0",1],["s1",2],["s2",3]]'
}

@test "JSON in a string is packed, whichever usual way it was printed" {
    jq -nc '[range(9) | {name: "sérvice-\(.)", zone: "the same for all of them", port: .}]' >rows.json
    for options in -c -ca --indent=2 --indent=4; do
        # shellcheck disable=SC2086
        jq ${options/=/ } . rows.json >text
        writes "$(jq -Rs '{text: .}' text)" '(=as JSON string' 'final newline' 'sérvice-<port>'
    done
}

@test "JSON in a string stays text if printing it would change a byte" {
    writes '{text: ([range(9) | "{\"name\":\"service\" ,\"load\":\(.).0}"] | "[" + join(",") + "]")}'
    run -1 grep -F 'JSON string' out
}

@test "a small file that would expand without bound is refused, unless the limit is raised" {
    bomb() {
        printf '"(=in every row)":\n  text: %s\n"(=rows)"[%d]{n}:\n' "$(printf "%0$1d" 0 | tr 0 x)" "$2"
        repeated "$2" '  1'
    }
    bomb 100000 20000 >wide.toon
    for command in toon-decode toon-validate; do
        given '' "$command" --unpack wide.toon
        fails 1 'more than 256 MiB' --unpack-limit
    done
    toon-validate --unpack-limit 2000 wide.toon
    # Each level has thirty times the one before.
    awk 'BEGIN { print "a0: x"; for (i = 1; i < 8; i++) { print "a" i ":"; for (k = 0; k < 30; k++) print "  \"k" k " (=same as)\": a" i - 1 } }' >deep.toon
    given '' toon-decode --unpack deep.toon
    fails 1 'more than 256 MiB'
}

@test "what toon-pack writes is within that limit" {
    [ -z "${SANITIZED:-}" ] || skip 'too large'
    awk 'BEGIN { s = "long text "; while (length(s) < 100000) s = s s; for (i = 0; i < 1800; i++) printf "{\"n\":%d,\"s\":\"%s\"}\n", i, s }' |
        toon-pack | toon-decode --unpack -l | wc -l >count
    [ "$(cat count)" -eq 1800 ]
}

@test "toon-decode notes packed input, but not text that only quotes a marker" {
    given '' toon-decode "$shop.notation-2.toon"
    [ "$status" -eq 0 ]
    says --unpack
    given 'a: "b (=json)"\n"c (=d)": 1' toon-decode -c
    gives '{"a":"b (=json)","c (=d)":1}'
}

@test "toon-validate --unpack agrees with toon-decode --unpack" {
    given '"a (=zip)": 1' toon-validate --unpack
    fails 1 'unknown marker'
    for input in '"a (=zip)": 1' '"a (=same as)": b' '```toon\na: 1\n```' '{"a":1}' 'a[2]: 1' '```toon\na: 1'; do
        given "$input" toon-decode --unpack
        expected=$status
        given "$input" toon-validate --unpack --json
        [[ $status -eq $expected && ${output:+1} == "${expected/0/}" ]]
    done
}

#!/usr/bin/env bats
# Each limit from just below and just above, and shapes that are slow or large if handled naively.

load helpers

LONGEST=$((256 << 20))

# capped MIB COMMAND...: the caps catch runaways, and are too loose to measure anything.
capped() {
    (
        [ -n "${SANITIZED:-}" ] || ulimit -v $(($1 << 10)) 2>/dev/null || :
        ulimit -t 120
        "${@:2}"
    )
}

joined() {
    repeated "$2" "$1" | tr -d '\n'
}

letters() {
    head -c "$1" /dev/zero | tr '\0' "${2:-x}"
}

nested() {
    echo "$(joined "$1" "$3")1$(joined "$2" "$3")"
}

@test "JSON nests 1,000 deep, and no deeper" {
    for brackets in '[ ]' '{"a": }'; do
        nested "${brackets% *}" "${brackets#* }" 1000 >deep.json
        capped 64 toon-encode deep.json | capped 64 toon-decode -c | cmp - deep.json
        given "$(nested "${brackets% *}" "${brackets#* }" 1001)" capped 64 toon-encode
        fails 1 ':1:' 'limit of 1000 levels'
        given '' toon-encode --name wrapped deep.json
        fails 1 'limit of 1000 levels'
    done
    run --separate-stderr capped 64 toon-encode < <(letters 50000000 '[')
    fails 1 ':1:1001: nesting'
}

@test "TOON nests 1,000 deep, and no deeper" {
    nested '{"a":' '}' 1000 | toon-encode >deep.toon
    for ending in ':' ': []' '[1]: 1'; do
        run --separate-stderr capped 64 toon-validate < <(sed "s/: 1\$/$ending/" deep.toon)
        fails 1 ':1000:' 'limit of 1000 levels'
    done
    given "[1]$(joined '{a' 999)$(joined '}' 999):\n  1" toon-validate
    gives ''
    given "[1]$(joined '{a' 1000)$(joined '}' 1000):\n  1" toon-validate
    fails 1 'limit of 1000 levels'
    given "$(joined a. 999)a: 1" toon-decode -c --expand-paths
    gives "$(nested '{"a":' '}' 1000)"
    given "$(joined a. 1000)a: 1" toon-decode --expand-paths
    fails 1 'limit of 1000 levels'
}

@test "a string may be 256 MiB, and no longer" {
    { printf '"' && letters $LONGEST && printf '"\n'; } >long.json
    capped 400 toon-encode long.json | capped 400 toon-decode | cmp - long.json
    { printf '"x' && letters $LONGEST && printf '"\n'; } >long.json
    for command in toon-encode toon-decode; do
        given '' capped 400 "$command" long.json
        fails 1 ':1:1: ' 'limit of 256 MiB'
    done
    rm long.json
}

@test "a key or a number without end is refused at the limit" {
    run --separate-stderr capped 400 toon-encode -o out < <(printf '[1' && letters $((LONGEST + 9000)) 0)
    fails 1 ':1:2: ' 'limit of 256 MiB'
    run --separate-stderr capped 400 toon-validate < <(letters $((LONGEST + 1)) && echo ': 1')
    fails 1 ':1:1: ' 'limit of 256 MiB'
}

@test "a huge count or exponent reserves nothing" {
    given 'ids[2000000000]: 7' capped 32 toon-decode
    fails 1 ':1:4: wrong count'
    given '1e999999999' capped 32 toon-encode
    gives '1e+999999999'
    given 'n: 1e-999999999' capped 32 toon-decode -c
    gives '{"n":1e-999999999}'
}

@test "a stream, and one line, may be larger than the memory allowed" {
    repeated 1500000 '{"id":123456,"name":"a name of some length"}' | capped 32 toon-encode |
        capped 32 toon-decode -l | uniq -c >counted
    grep '^ *1500000 {"id":123456,"name":"a name of some length"}$' counted
    repeated 3000000 1234567890123456789 | capped 32 toon-encode | capped 32 toon-decode -l | uniq -c >counted
    grep '^ *3000000 1234567890123456789$' counted
}

@test "a large leaf under 999 levels of repeated keys is not read once a level" {
    leaf="[$(joined '"some text",' 2000000)0]"
    echo "$(joined '{"a":0,"a":' 999)$leaf$(joined '}' 999)" >deep.json
    (ulimit -t 20 && toon-encode --no-strict deep.json) | toon-decode -c |
        cmp - <(echo "$(joined '{"a":' 999)$leaf$(joined '}' 999)")
}

@test "an object of very many keys finds its one repeat" {
    { echo '{' && seq -f '"k%.0f":1,' 300000 && echo '"k7":2}'; } | capped 200 toon-encode --no-strict >wide.toon
    [[ $(wc -l <wide.toon) -eq 300000 && $(sed -n 7p wide.toon) == 'k7: 2' ]]
    echo 'k299999: 3' >>wide.toon
    given '' capped 200 toon-validate wide.toon
    fails 1 ":300001:1: duplicate key 'k299999'"
}

@test "groups that make a small file vast are refused wherever a document is held" {
    { echo "[300000]$(joined '{a' 900)$(joined '}' 900):" && repeated 300000 '  1'; } >deep.toon
    for command in 'toon-decode --unpack' 'toon-decode --no-strict' 'toon-decode --expand-paths' \
        'toon-decode --require a' 'toon-validate --unpack' 'toon-count --compare'; do
        needs "${command% --*}"
        # shellcheck disable=SC2086
        given '' capped 680 $command deep.toon
        fails 1 'held whole, this would take more than'
    done
    { echo "[300000]{$(joined a. 900)a}:" && repeated 300000 '  1'; } >dotted.toon
    given '' capped 680 toon-decode --expand-paths dotted.toon
    fails 1 'held whole, this would take more than'
}

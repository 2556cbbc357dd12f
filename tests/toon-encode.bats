#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats' run sets stderr

load helpers

@test "JSON becomes TOON with a final newline, unless that is declined" {
    echo '{"a":[{"x":1},{"x":2}]}' >in.json
    toon-encode in.json | cmp - <(printf 'a[2]{x}:\n  1\n  2\n')
    toon-encode --no-newline - <in.json | cmp - <(printf 'a[2]{x}:\n  1\n  2')
}

@test "a delimiter is given by name or as itself" {
    for delimiter in pipe '|'; do
        given '["a,b","c|d"]' toon-encode -d "$delimiter"
        gives '[2|]: a,b|"c|d"'
    done
    for delimiter in tab $'\t'; do
        given '[{"a":1,"b":2}]' toon-encode --delimiter "$delimiter" --indent 4
        gives '[1\t]{a\tb}:\n    1\t2'
    done
    given '[1,2]' toon-encode -d ,
    gives '[2]: 1,2'
    given '[]' toon-encode -d ';'
    fails 2 "takes comma, tab or pipe, not ';'"
}

@test "several values form an array, and with --slurp so do one and none" {
    given '{"a":1}\r\n\n{"a":2} {"a":3}{"a":4}' toon-encode
    gives '[4]{a}:\n  1\n  2\n  3\n  4'
    given '1 "x"\nnull' toon-encode
    gives '[3]: 1,x,null'
    given '[1]' toon-encode -s
    gives '[1]:\n  - [1]: 1'
    given ' \n' toon-encode --slurp
    gives '[]'
}

@test "a JSON Lines extension implies --slurp, in any case" {
    for name in one.jsonl one.NDJSON; do
        echo '{"a":1}' >"$name"
        given '' toon-encode "$name"
        gives '[1]{a}:\n  1'
    done
}

@test "--name puts the value under a key" {
    given '{"a":1}\n{"a":2}' toon-encode --name 'my rows'
    gives '"my rows"[2]{a}:\n  1\n  2'
    given '{"a":1}' toon-encode --name o
    gives 'o:\n  a: 1'
    given '' toon-encode -s --name none
    gives 'none: []'
}

@test "every digit, byte and key survives the round trip" {
    for json in 505874924095815681 0.30000000000000004 1e+400 '"a\u0000b"' '{"b":1,"2":1}'; do
        [ "$(toon-encode <<<"$json" | toon-decode -c)" = "$json" ]
    done
    [ "$(toon-encode <<<1e400 | toon-decode)" = 1e+400 ]
}

@test "byte-order marks and UTF-16 are read, from files and pipes" {
    given '\xEF\xBB\xBF{"a":1}\n\xEF\xBB\xBF{"a":2}' toon-encode
    gives '[2]{a}:\n  1\n  2'
    text=$(repeated 3000 'é😀' | tr -d '\n')
    for encoding in UTF-16LE UTF-16BE; do
        printf '\xEF\xBB\xBF{"a":"%s"}\r\n' "$text" | iconv -f UTF-8 -t "$encoding" >in.json
        [ "$(toon-encode in.json)" = "a: $text" ]
        [ "$(toon-encode < <(cat in.json))" = "a: $text" ]
    done
    given '\xFF\xFE"\0\x3D\xD8"\0' toon-encode
    fails 1 ':1:2: invalid'
    given '\xFF\xFE1\0\n' toon-encode
    fails 1 ':1:2: invalid'
}

@test "NaN and Infinity become null, with one warning" {
    given '[NaN,Infinity,-Infinity]' toon-encode
    [ "$status" -eq 0 ]
    [ "$output" = '[3]: null,null,null' ]
    says ':1:2: warning: NaN and Infinity'
    [ "$(grep -c warning <<<"$stderr")" -eq 1 ]
}

@test "what is not JSON is refused with its place and its cause" {
    while IFS=$'\t' read -r input message; do
        given "$input" toon-encode
        fails 1 "toon-encode: <stdin>:$message"
    done <<'END'
\n	1:1: the input is empty
{"a":1 // one\n}	1:8: JSON has no comments
/* one */ 1	1:1: JSON has no comments
[1,2,\n]	2:1: a trailing comma
{"a":1,}	1:8: a trailing comma
{'a':1}	1:2: single quotes
{“a”:1}	1:2: typographic quotes
```json\n{}\n```	1:1: a Markdown code fence
{"a":"caf\xE9"}	1:10: invalid UTF-8 (byte 0xE9)
{\0"\0a\0	1:2: a NUL byte
name: Ada	1:1: this looks like TOON
rows[1]{a}:\n  1	1:1: this looks like TOON
[2]: 1,2	1:4: this looks like TOON
[True]	1:2: 'True' is not a JSON value
[01]	1:2: '01' is not a JSON number
[1 2]	1:4: expected ',' or ']', not '2'
{"a" 1}	1:6: expected ':'
{"a":}	1:6: expected a value
{a:1}	1:2: expected a key in double quotes
{"a":1},{"a":2}	1:8: a comma outside
{"a":[1	1:8: the input ends
["a	1:2: the input ends inside this string
["a\nb"]	1:2: this string is not closed
["a\tb"]	1:4: a control character
["\\x"]	1:3: unknown escape
["\\ud800"]	1:3: an unpaired surrogate
END
}

@test "an error far into a pipe has the right line and column" {
    { repeated 100000 '{"é":1}' && echo '{"é":oops}'; } >in.jsonl
    run --separate-stderr toon-encode < <(cat in.jsonl)
    fails 1 ':100001:6: '
}

@test "more containers than there is room for notes are still written right" {
    repeated 50000 '{"a":[[1],{"k":1,"k":[2,3]}],"m":{"x":{"v":1},"y":{"v":2}}}' >in.jsonl
    toon-encode --no-strict in.jsonl | toon-decode -l | uniq -c >counted
    [ "$(awk '{ print $1, $2 }' counted)" = '50000 {"a":[[1],{"k":[2,3]}],"m":{"x":{"v":1},"y":{"v":2}}}' ]
}

@test "a repeated key is an error with its name and place, in an object of any size" {
    given '[{"id":1},\n {"id":2,"name":"x","i\\u0064":3}]' toon-encode
    fails 1 "<stdin>:2:21: duplicate key 'id'" --no-strict
    { printf '\xef\xbb\xbf{' && seq -f '"k%.0f":1,' 90000 && echo '"k30000":0}'; } >wide.json
    given '' toon-encode wide.json
    fails 1 "wide.json:90001:1: duplicate key 'k30000'"
    run --separate-stderr toon-encode < <(cat wide.json)
    fails 1 ":90001:1: duplicate key 'k30000'"
    { repeated 5000 '{"a":1,"b":2}' && echo '{"a":1,"a":2}'; } >rows.jsonl
    given '' toon-encode rows.jsonl
    fails 1 ":5001:8: duplicate key 'a'"
}

@test "among very many keys, one that repeats keeps its first place and its last value" {
    seq 40000 | sed 's/.*/"k&":&/' | paste -sd , - >members
    seq 40000 | sed 's/.*/k&: &/' >wanted
    echo "{$(cat members)}" | toon-encode | cmp - wanted
    echo "{$(cat members),\"k30000\":0}" | toon-encode --no-strict | cmp - <(sed 's/^k30000: .*/k30000: 0/' wanted)
}

@test "an item far into a long array may break its table, or be no JSON" {
    repeated 5000 '{"a":1,"b":"x"}' >rows
    { cat rows && echo '{"a":1.50,"b":"\u0074rue"}' && cat rows; } | toon-encode >table
    [ "$(sed -n '1p; 5002p' table)" = $'[10001]{a,b}:\n  1.5,"true"' ]
    { cat rows && echo '{"a":1,"b":[]}' && cat rows; } >mixed
    toon-encode mixed | toon-decode -l | cmp - mixed
    run --separate-stderr toon-encode < <(cat rows && echo '{"a":01,"b":"x"}' && cat rows)
    fails 1 ':5001:6: '
}

@test "rows larger than the window may be shuffled and repeat keys" {
    big=$(head -c 9000000 /dev/zero | tr '\0' x)
    printf '[{"a":1,"b":"%s"},{"b":0,"a":"%s","b":2}]' "$big" "$big" >in.json
    toon-encode --no-strict in.json | cmp - <(printf '[2]{a,b}:\n  1,%s\n  %s,2\n' "$big" "$big")
}

@test "--spec 3 avoids the forms and spellings that 3.0 misreads" {
    while IFS=$'\t' read -r input toon; do
        given "$input" toon-encode --spec 3
        gives "$toon"
    done <<'END'
[]	[0]:
{"a":[]}	a[0]:
{"x":{"v":1},"y":{"v":2}}	x:\n  v: 1\ny:\n  v: 2
[{"n":{"v":1}}]	[1]:\n  - n:\n      v: 1
[{"a}":1}]	[1]:\n  - "a}": 1
[".5","1.","1.5.2","\\u00a0x","x\\u3000"]	[5]: ".5","1.",1.5.2,"\xC2\xA0x","x\xE3\x80\x80"
"\\u0001"	"\x01"
{"log":"slot[3]: e"}	"log": "slot[3]: e"
{"a:b":1.7976931348623157e308}	"a:b": 1.7976931348623157e+308
END
}

@test "--spec 3 refuses what 3.0 cannot carry" {
    for input in '{"a:":1}' '{"":[1]}' '[{"__proto__":1}]' '[1e400]' '1.8e308'; do
        given "$input" toon-encode --spec 3
        fails 1 'TOON 3.0 cannot carry' 'leave out --spec 3'
    done
}

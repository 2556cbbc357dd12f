#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats' run sets stderr

load helpers

@test "JSON is indented by 2, or on one line" {
    printf 'a[2]:\n  - b: 1\n  -\nc: []\n' >in.toon
    toon-decode in.toon | cmp - <(printf '{\n  "a": [\n    {\n      "b": 1\n    },\n    {}\n  ],\n  "c": []\n}\n')
    toon-decode -c in.toon | cmp - <(echo '{"a":[{"b":1},{}],"c":[]}')
}

@test "--lines writes a line for each element, and one for any other value" {
    toon-decode -l <<<$'[3]:\n  - a: 1\n  - []\n  - x' | cmp - <(printf '{"a":1}\n[]\n"x"\n')
    toon-decode -l <<<'[]' | cmp - /dev/null
    toon-decode -lc <<<'a[1]: 1' | cmp - <(echo '{"a":[1]}')
}

@test "--name takes one field of the root, or lists those there are" {
    given 'x:\n  b: 0\nb[2]: 1,2\nc: 3' toon-decode --name b -l
    gives '1\n2'
    given 'b: 1\nb: 2' toon-decode --name b --no-strict
    gives 2
    given 'a: 1\nb: 2' toon-decode --name c
    fails 1 "the root has no field 'c'" 'it has: a, b'
    given "$(seq -f 'key%g: 1' 100)" toon-decode --name c
    fails 1 'key2, key3' ', ...'
    given 'a: 1\nb[2]: 1' toon-decode --name a
    fails 1 ':2:2: wrong count'
}

@test "an error shows its line, a caret and a hint" {
    given 'a: 1\n"名前": "x" y\n' toon-decode
    fails 1
    [ "$stderr" = 'toon-decode: <stdin>:2:10: text after the closing quote
  "名前": "x" y
             ^
  hint: quote the whole text, and write \" for a quote in it' ]
}

@test "a long line is clipped, and control characters are escaped" {
    padding=$(printf '%0200d' 0)
    given "a: \"$padding\x1b[31m\\\\q$padding\"" toon-decode
    fails 1 ':1:210: unknown escape' '  ...000' '\x1b[31m\q' '000...'
    [[ $stderr != *$'\e'* && ${#stderr} -lt 400 ]]
}

@test "a wrong count names its header, however long ago that was" {
    run --separate-stderr toon-decode -o out < <(printf 'a: 1\nids[5]{n}:\n' && seq -f '  %g' 200000)
    fails 1 ':2:4: wrong count: the header declares 5 rows, but there are 200000' 'ids[5]{n}:'
}

@test "a file with another indentation is told about --indent" {
    given 'a:\n    b: 1' toon-decode
    fails 1 ':2:5: ' '--indent 4'
    given 'a:\n    b: 1' toon-decode -c --indent 4
    gives '{"a":{"b":1}}'
    given 'a:\n  b: 1' toon-decode --indent 4
    fails 1 '--indent 2'
    given 'a:\n\tb: 1' toon-decode
    fails 1 ':2:2: a tab in the indentation' '--no-strict'
}

@test "JSON is refused as JSON, unless forced" {
    for json in '{"a":1}' '\n  {\n  "a": 1\n}' '[1,2]' '[\n  1\n]' '[{"a":1}]' '["a:b"]' '[1]' '\xEF\xBB\xBF{}'; do
        given "$json" toon-decode
        fails 1 'this looks like JSON'
    done
    given '[1,2]' toon-decode --force
    gives '"[1,2]"'
    given '[] \r\n' toon-decode
    gives '[]'
}

@test "UTF-16 is refused with the command that converts it" {
    given '\xFF\xFEa\0:\0' toon-decode
    fails 1 'UTF-16' 'iconv -f UTF-16 -t UTF-8'
    given 'a\0:\0 \0b\0' toon-decode
    fails 1 'iconv -f UTF-16LE'
}

# shellcheck disable=SC2016 # Markdown, not a command substitution
@test "a hint names an option only if it gives the value, and names an older dialect" {
    given 'r[1]{a}:\n  1\n  2\n' toon-decode
    fails 1 '--no-strict reads this input'
    for text in 'tags[#2]: a,b\n' 'tags[2,]: a,b\n' 'l[1]:\n  -\n    a: 1\n'; do
        given "$text" toon-decode
        fails 1 'older dialect' '--reply reads this input'
    done
    for text in 'r[3]{a}:\n  1\n  2\n' 'a: 1\na: 2\n' 'n[2]: 1,200,3,400\n' '```\nSorry.\n```\n'; do
        given "$text" toon-decode
        [[ $status -eq 1 && $stderr != *--reply* && $stderr != *--no-strict* ]] || show_result
    done
    given 'r[2]{a,b}:\n1,2\n3,4\n' toon-decode
    fails 1
    [[ $stderr == *--reply* && $stderr != *--no-strict* ]] || show_result
}

@test "a code fence is named" {
    # shellcheck disable=SC2016 # Markdown, not a command substitution
    for text in '```toon\na: 1\n```' 'a: 1\n```' '[1]: x\n```'; do
        given "$text" toon-decode
        fails 1 'code fence' '--reply'
    done
}

@test "a bare CR is content, with one warning" {
    given 'a: 1\rb: 2\rc: 3' toon-decode -c
    [ "$status" -eq 0 ]
    [ "$output" = '{"a":"1\rb: 2\rc: 3"}' ]
    says ':1:5: warning: a carriage return'
    [ "$(grep -c warning <<<"$stderr")" -eq 1 ]
    given '# note\ra: 1' toon-decode -c
    [ "$status" -eq 0 ]
    says 'warning: a carriage return'
}

@test "rows of a 3.x file that start with # suggest --spec 3, which reads them" {
    given 'c[2]{hex}:\n  #fff\n  red' toon-decode
    fails 1 ':1:2: wrong count' '--spec 3'
    given 'c[2]{hex}:\n  #fff\n  red' toon-decode -c --spec 3
    gives '{"c":[{"hex":"#fff"},{"hex":"red"}]}'
}

@test "--expand-paths unfolds unquoted dotted keys, and merges them" {
    given 'a.b.c: 1\nz: 0\na.b.d[1]{x.y}:\n  2\na:\n  e: 3\n"q.r": 4\ns.1: 5' toon-decode -c --expand-paths
    gives '{"a":{"b":{"c":1,"d":[{"x":{"y":2}}]},"e":3},"z":0,"q.r":4,"s.1":5}'
}

@test "paths that conflict are an error, or the last one wins" {
    given 'a: 1\na.b: 2' toon-decode --expand-paths
    fails 1 ':2:' "gives 'a' two values"
    given 'a.x: 0\na: 1\na.x.y: 2\nb: 3' toon-decode -c --expand-paths --no-strict
    gives '{"a":{"x":{"y":2}},"b":3}'
}

@test "a rejected file on standard input is put back for the next command" {
    printf 'skipped\n{"a":1}\n' >in.txt
    [ "$({ read -r && toon-decode 2>/dev/null || jq -c .; } <in.txt)" = '{"a":1}' ]
}

@test "nothing is printed for a rejected input whose output is under 1 MiB" {
    run --separate-stderr toon-decode -c < <(echo '[1]{n}:' && seq -f '  %g' 80000)
    fails 1 'wrong count'
}

#!/usr/bin/env bats
# toon-decode --reply and --require.
# shellcheck disable=SC2154,SC2016 # bats' run sets status, output and stderr; backticks are text

load helpers

USERS='{"users":[{"id":1,"name":"Ada"},{"id":2,"name":"Bo"}]}'
TABLE='users[2]{id,name}:\n  1,Ada\n  2,Bo'

# mends REPLY JSON [REMARK]...
mends() {
    given "$1" toon-decode --reply --partial -c
    [[ $status -eq 0 && $output == "$2" && -n $stderr ]] ||
        { printf 'reply: %b\n' "$1" && show_result; }
    shift 2
    [ $# -eq 0 ] || says "$@"
}

@test "valid TOON gives what it gives without --reply, silently" {
    local json flags
    for json in "$USERS" '[]' '{"a":[]}' '[1,"a,b"]' '[{"a":"```toon"},{"a":"<think>"}]' \
        $'[{"a":"\xC2\xA0b"}]' '{"a":1,"b":{"c":"x: y"}}' \
        '{"Name":"Acme","About":"We make anvils.","ids":[1],"Summary":"Sales rose."}' \
        '{"Name":"Ada L.","Rows":[{"a":1},{"a":2}],"Note":"Ends here."}' \
        '{"t":"x","o":[{"id":12345678901234567890,"c":{"n":"#a","m":null}}],"z":[{"a":"-"}]}' \
        '{"k":{"a":{"x":1,"y":2},"b":{"x":3,"y":4}},"l":[{"r":[{"a":1,"b":""}],"s":2},[1],3,{}]}'; do
        for flags in '-d comma --indent 2' '-d tab --indent 2' '-d pipe --indent 4'; do
            # shellcheck disable=SC2086 # several words
            run --separate-stderr toon-decode --reply -c < <(toon-encode $flags <<<"$json")
            [[ $status -eq 0 && $output == "$json" && -z $stderr ]] || show_result
        done
    done
}

@test "prose and fences around any table are left out" {
    local reply
    for reply in "Here is the table:\n$TABLE\nLet me know, thanks." "Output:\n$TABLE\n" \
        "\`\`\`toon\n$TABLE\n\`\`\`\nSee [1]: docs\n" "$TABLE\nNote: two users, both active\n" \
        "users[1]{id,name}:\n  9,X\nWait.\n$TABLE" "users[1]{id,name}:\n  9,X\n$TABLE" \
        "$TABLE\n\nThe format was users[N]{id,name}:\n" "Sure: $TABLE\n" "$TABLE\nNotes:\n  - none\n" \
        "users[3]{id,name}:\n  1,Ada\n  2,Bo\nThat is 1,000 less.\n"; do
        mends "$reply" "$USERS" 'note: '
    done
    mends 'Sure.\n```\nname: Ada\n```\n' '{"name":"Ada"}'
}

@test "counts, indentation and delimiters are mended" {
    local reply
    for reply in 'users[N]{id,name}:\n  1,Ada\n  2,Bo\n' 'users[1]{id,name}:\n  1,Ada\n  2,Bo' \
        'users[2]{id,name}:\n1,Ada\n2,Bo\n' 'users[2]{id,name}:\n1, Ada\n2, Bo\nBye, now\n' \
        'users[2]{id,name}:\n   1,Ada\n\n\t2,Bo\n' 'users[2]{id,name}:\n  1|Ada\n  2|Bo\n' \
        'users[2]{id|name}\r\n  1|Ada\r\n  2|Bo\r\n' '**users[2]{id,name}:**\n- 1,Ada\n- 2,Bo\n' \
        'users[2]{id,name}:\n  id,name\n  1,Ada\n  2,Bo\n'; do
        mends "$reply" "$USERS"
    done
    mends 'ids[N]{id}:\n1\n2\nDone.\n' '{"ids":[{"id":1},{"id":2}]}'
    mends 't: x\nids[N]: 1,2\nl[3]:\n# - x\n#\n  - a\n' '{"t":"x","ids":[1,2],"l":["a"]}' \
        ":3:1: note: the header's count is 3, but there are 1"
}

@test "unquoted cells are text, and doubtful rows are dropped" {
    mends 'r[3]{a,b}:\n  k: v,5" disk\n  #1,x, y\n  -f,"say "hi" now"\n' \
        '{"r":[{"a":"k: v","b":"5\" disk"},{"a":"#1","b":"x, y"},{"a":"-f","b":"say \"hi\" now"}]}'
    mends 'r[1]{a,b}:\n  # note\n  #1,x\n  2,y\n' '{"r":[{"a":2,"b":"y"}]}' 'count it is a comment'
    mends 'r[3]{a,b,c}:\n  1,2\n  1,2,3,4\n  1,two\n    lines,3\n' '{"r":[{"a":1,"b":"two lines","c":3}]}' \
        ':2:3: warning: dropped a row: it has 2 cells' ':3:3: warning: dropped a row: it has 4 cells'
    mends 'r[3]{a,b}:\n  1,Ada\n  2,B' '{"r":[{"a":1,"b":"Ada"}]}' 'the reply stops inside it'
}

@test "what cannot be mended is refused at its line in the reply" {
    local reply
    for reply in '' 'I cannot help.' 'Error: overloaded' 'Sorry.\na: 1\nb: 2\n' 'API Error: 529 {}'; do
        given "$reply" toon-decode --reply
        fails 1 'the reply holds no table'
    done
    given '```json\n{\n  "a": [],\n  "b": 1\n}\n```\n' toon-decode --reply
    fails 1 ':2:1: the reply is JSON'
    given 'r[2]{a,b}:\n  1' toon-decode --reply
    fails 1 ':1:1: the table has no usable row'
    given 'Hi.\n\nids[3]: 1,2' toon-decode --reply
    fails 1 '<stdin>:3:'
}

@test "reasoning is never the answer, whichever tags mark it" {
    local draft='users[1]{id,name}:\n  9,Draft' tags
    for tags in '<think> </think>' ' </think>' '[THINK] [/THINK]' '◁think▷ ◁/think▷' \
        '<|begin_of_thought|> <|end_of_thought|>' '```thinking ```' \
        '<|channel|>analysis<|message|> <|end|><|channel|>final<|message|>'; do
        given "${tags% *}\n$draft\n${tags#* }\nThere are none.\n" toon-decode --reply
        fails 1 'no table'
        mends "${tags% *}\n$draft\n${tags#* }\n$TABLE\n" "$USERS" 'thinking'
    done
    mends "$draft</think><answer>$TABLE</answer>" "$USERS"
    given "<reasoning>\n$draft\n" toon-decode --reply
    fails 1
    mends 'I strip the </think> tag.\nr[2]{a}:\n  x </think> y\n  "</think>"\n' \
        '{"r":[{"a":"x </think> y"},{"a":"</think>"}]}'
}

@test "links, footnotes and code are not data, and keys with spaces are" {
    mends "$TABLE\nhttps://example.org/a\n\n[1]: https://example.org/b\n" "$USERS"
    mends "$TABLE\n\`\`\`python\nfor u in users[1:]:\n  print(u)\n\`\`\`\n" "$USERS"
    mends 'Done.\nfull name: A B\nto do[1]: x\n' '{"full name":"A B","to do":["x"]}'
}

@test "lists and tables are read in the forms that models give them" {
    local reply
    for reply in 'users[#2]{id,name}:\n  1,Ada\n  2,Bo\n' 'users[N]{id,name}:\n1, Ada\n2, Bo\nThanks, bye\n' \
        'users[2]{id,name}:\n|id|name|\n|-|-|\n|1|Ada|\n|2|Bo|\n' "> ${TABLE//\\n/\\n> }\n" \
        'users[N]:\n- id: 1\n  name: Ada\n-\n  id: 2\n  name: Bo\n' "\`\`\`\n$TABLE\`\`\`"; do
        mends "$reply" "$USERS"
    done
    for reply in 'l[2]:\n  a\n  b\n' 'l[2]:\n1. a\n2. b\n' 'l[2]: a|b\n' '```\nl[2]: [a, b]\n```'; do
        mends "$reply" '{"l":["a","b"]}'
    done
}

@test "a line that is no row is dropped and named" {
    local line
    for line in '    tags[2]: a,b' '  ...,...' '  id=3,name=Cy' '  {3,Cy}' '  And so on, you see' \
        '  3,"C\n  y, Jr"' 'And later:\n  3,Cy'; do
        mends "${TABLE/2/N}\n$line\n" "$USERS" 'warning: dropped a row'
    done
}

@test "any loss refuses the reply, and --report says what it was" {
    local reply
    for reply in "$TABLE\n  3\n" "${TABLE/2/3}\n" "\`\`\`\n$TABLE\n" "r[1]{a}:\n  1\nOr:\n$TABLE\n"; do
        given "$reply" toon-decode --reply --report report.json
        fails 1 'the reply is not whole: ' 'hint: --partial'
        satisfies '.complete == false and .rows == 0 and .notes[-1].kind == "error"' report.json
    done
    given "Hi.\n$TABLE\n" toon-decode --whole --report report.json -o out.json
    [ "$status" -eq 0 ]
    [ "$(<report.json)" = '{"format":"toon","rows":2,"dropped":0,"repairs":1,"complete":true,"notes":[{"line":1,"kind":"repair","message":"other text before the table"}]}' ]
    run --separate-stderr toon-decode --report out.json out.json
    fails 2 'a file of its own'
}

@test "--json reads loose JSON, and only the closed elements of cut JSON" {
    local rows="{id: 1, 'name': 'Ada',}, /* two */ {\"id\": 2, \"name\": \"Bo\"}" reply
    for reply in "Here: {users: [$rows,]}" "\`\`\`json\n{users: [$rows, {id: 3" \
        "{users: [{id: oops}, $rows]}\n\n[1]\n" "It is {users: [$rows]} as asked."; do
        given "$reply" toon-decode --reply --partial --json -c
        [[ $status -eq 0 && $output == "$USERS" && -n $stderr ]] || show_result
    done
    for reply in '{"a": 1' '{"a": 1, "a": 2}' 'API Error: 529 {"type": "error"}' '[1, two]'; do
        given "$reply" toon-decode --reply --json
        fails 1
    done
    run --separate-stderr toon-decode --json
    fails 2 '--json needs'
}

@test "--name, -l and --expand-paths apply to a reply" {
    given 'Hi.\nr[N]{a.b}:\n  1\n  2\n' toon-decode --reply --name r -l --expand-paths
    [ "$status" -eq 0 ]
    [ "$output" = $'{"a":{"b":1}}\n{"a":{"b":2}}' ]
}

@test "--require passes a table whose rows have the fields" {
    given "$TABLE" toon-decode -c --require 'name, id'
    gives "$USERS"
    given 'tags[1]: a\nr[1]{id}:\n  1' toon-decode -c --require id
    gives '{"tags":["a"],"r":[{"id":1}]}'
    given 'users: []' toon-decode -c --require id
    gives '{"users":[]}'
    given '[1]{ID}:\n  1' toon-decode -c --reply --require id
    [ "$status" -eq 0 ]
    [ "$output" = '[{"id":1}]' ]
    says 'note: a required field is named in another case'
}

@test "--require refuses anything else, and mends nothing alone" {
    local reply
    for reply in '' 'I cannot help.' 'Error: overloaded' 'ids[1]: 1'; do
        given "$reply" toon-decode --require id
        fails 1 'the result is not a table'
    done
    given 'e: []\nr[2]:\n  - id: 1\n  - ID: 2' toon-decode --require id
    fails 1 "row 2 has no field 'id'"
    given 'r[2]{id}:\n  1\n' toon-decode --require id
    fails 1 '<stdin>:1:'
    given 'T|S.|web|a|1\n' toon-decode --facts --require type
    fails 1 "row 1 has no field 'type'"
    run --separate-stderr toon-decode --require a,,b
    fails 2 '--require takes field names'
}

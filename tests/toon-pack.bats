#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016 # bats' run sets output and stderr; backticks are text

load helpers

setup() {
    common_setup
    needs toon-pack
    cat >kb.json <<'END'
[{"path":"a.md","content":"One, \"two\"\nthree","score":0.875,"id":1},
 {"path":"b.md","content":"Four","metadata":{"score":0.9949}}]
END
    cat >web.json <<'END'
{"query":"q","results":[{"title":"T1","url":"https://a.example","snippet":"Five"},
 {"title":"T2","url":"https://b.example","content":"Six","snippet":"no"}]}
END
}

# packs PROGRAM [OPTION]...: packs what jq makes to out, which must unpack to the same text.
packs() {
    jq -nc "$1" >in.json
    toon-pack "${@:2}" in.json >out
    toon-decode --unpack -c out | cmp - in.json
}

as_json() {
    given "$1" toon-pack --format json "${@:2}"
}

@test "one missing key does not spoil a table" {
    packs '[range(500) | {id: ., ms: (. * 7)}] | del(.[1].ms)'
    [ "$(head -n 3 out)" = $'[500]{id,"ms (=absent if empty)"}:\n  0,0\n  1,' ]
}

@test "arrays go into cells as JSON, without escapes" {
    packs '[range(20) | {id: ., tags: ["a", "b\(.)"]}]'
    [ "$(head -n 2 out)" = $'[20|]{id|"tags (=json)"}:\n  0|["a","b0"]' ]
}

@test "constant columns are stated once" {
    packs '[range(20) | {id: ., env: "production-eu"}]'
    [ "$(head -n 3 out)" = $'"(=in every row)":\n  env: production-eu\n"(=rows)"[20]{id}:' ]
}

@test "rare fields share one column" {
    packs '[range(2000) | {id: ., level: (. % 3), message: "m\(.)", "k\(.)": 1}]'
    head -n 1 out | grep -F '"(=other fields)"}:'
}

@test "long runs of a value, and stray elements, make parts" {
    packs '[range(200) | {id: ., day: "2026-01-1\(. / 100 | floor)"}]'
    [ "$(head -n 1 out)" = '"(=in parts)"[2]:' ]
    packs '[range(200) | {id: ., size: (. * 3), more: (. * 7)}] + [null]'
    [ "$(tail -n 1 out)" = '  - [1]: null' ]
}

@test "a column of words leads a long table, unless --fields gives the order" {
    packs '[range(50) | {id: ., name: ["north", "south"][. % 2]}]'
    [ "$(sed -n 3p out)" = '"(=rows)"[50]{name,id}:' ]
    packs '[range(50) | {id: ., name: ["north", "south"][. % 2]}]' --fields id,name
    [ "$(head -n 1 out)" = '[50]{id,name}:' ]
}

@test "the default costs no more than JSON or plain TOON, and unpacks, fenced or not" {
    for value in 1 null '""' '"NaN"' '"1 2"' '"```"' '"\b"' '"\u0000"' '[]' '{}' '[[]]' '[{}]' \
        '{a: {}}' '[[1,2],[3,4]]' '{a: 1, b: "x y"}' '[range(9) | {a: ., b: "x, y"}]'; do
        jq -nc "$value" >value.json
        for format in auto packed; do
            for fence in --fence --format=$format; do
                toon-pack --format $format "$fence" value.json | toon-decode --unpack -c | cmp - value.json
            done
        done
        tokens=$(toon-pack value.json | toon-count)
        [ "$tokens" -le "$(toon-count <value.json)" ]
        [ "$tokens" -le "$(toon-encode value.json | toon-count)" ]
    done
}

@test "keys that look like markers are escaped, except in plain TOON" {
    packs '[range(9) | {"a (=json)": "[\(.)]", b: .}]'
    [ "$(head -n 1 out)" = '[9]{"a (=json) (=literal)",b}:' ]
    given '{"a (=json)":"x"}' toon-pack --format toon
    gives '"a (=json)": x'
}

@test "--format toon takes the cheapest delimiter" {
    packs '[range(9) | "a,b"]' --format toon
    [[ $(cat out) == \[9[\|$'\t']* ]]
}

@test "an unknown marker is an error with a place" {
    given 'a: 1\n"b (=zip)": x\n' toon-decode --unpack
    fails 1 '<stdin>:2:' 'unknown marker (=zip)'
}

@test "--unpack goes with --name and --lines" {
    given '"a (=json)": [[1],2]\nb: 3' toon-decode --unpack --name a -l
    gives '[1]\n2'
}

@test "a fence is longer than any in the content" {
    given '["a ```` b"]' toon-pack --fence --format json
    gives '`````json\n["a ```` b"]\n`````'
}

@test "inputs become sections, named by NAME=, --name or their file" {
    mkdir dir
    echo 1 | tee dir/one.v2.json k=v.json >two.JSONL
    as_json 3 dir/one.v2.json x=two.JSONL - k=v.json
    gives '{"one.v2":1,"x":[1],"stdin":3,"k=v":1}'
    as_json 3 --name n -s
    gives '{"n":[3]}'
    as_json '' a=kb.json a=web.json
    fails 2 "two inputs are named 'a'"
}

@test "--fields keeps, reaches into and renames" {
    as_json '[{"a":1,"b":{"c":2},"d":{"e":[3,4]},"z":0},{"b.c":5},7]' --fields a,b.c --fields x=d.e.1
    gives '[{"a":1,"b.c":2,"x":4},{"b.c":5},7]'
}

@test "the records of an object are those it wraps, unless it has the fields itself" {
    as_json '{"id":1,"data":{"items":[{"id":2,"n":3,"z":0}]}}' --fields id,n
    gives '{"id":1,"data":{"items":[{"id":2,"n":3}]}}'
    as_json '{"id":1,"n":2,"data":[{"id":2}]}' --fields id,n
    gives '{"id":1,"n":2}'
}

@test "a tie goes to the rows under a usual wrapper name, else to the object, and a note says so" {
    as_json '{"id":1,"data":{"items":[{"id":2,"n":3}]}}' --fields id
    [[ $status == 0 && $output == '{"id":1,"data":{"items":[{"id":2}]}}' ]]
    says "'data.items'" '--path .'
    as_json '{"id":1,"labels":[{"id":2}]}' --fields id
    [[ $status == 0 && $output == '{"id":1}' ]]
    says "--path 'labels'"
}

@test "what is not records stays as it is" {
    as_json '{"a":[null,7,{"id":1,"x":0}],"links":[{"rel":"next"}]}' --fields id
    gives '{"a":[null,7,{"id":1}],"links":[{"rel":"next"}]}'
    as_json '{"data":[],"links":[{"rel":"next"}]}' --fields id
    gives '{"data":[],"links":[{"rel":"next"}]}'
}

@test "--path names the records, and the rest stays" {
    data='{"n":0,"a.b":{"k":{"n":1,"x":0}},"pages":[{"items":[{"n":2,"x":0}]},{"items":null},{}]}'
    for path in 'pages[].items' '.pages[].items[]' 'pages[0].items' pages.0.items pages.items 'p*.items'; do
        as_json "$data" --path "$path" --fields n
        gives "${data/2,\"x\":0/2}"
    done
    as_json "$data" --path a.b --fields n
    gives "${data/1,\"x\":0/1}"
    as_json "$data" --path . --fields n
    gives '{"n":0}'
}

@test "a path that leads nowhere says what is there" {
    as_json '{"a":{"b":[{"c":1}],"d":1}}' --path a.x
    fails 1 "no records at 'a.x'" 'a has: b, d'
    as_json '{"a":{"b":[{"c":1}],"d":1}}' --path a.b.1
    fails 1 'a.b is an array with no such item'
    as_json '{"a":{"b":[{"c":1}],"d":1}}' --path a.b.x
    fails 1 'a.b[] has: c'
    as_json '{"a":{"b":[{"c":1}],"d":1}}' --path a.d
    fails 1 'neither an array nor an object'
}

@test "--drop takes names at any depth, patterns and paths, and says what it did not find" {
    as_json '[{"id":1,"a_url":1,"o":{"b_url":1,"id":2},"l":[{"x":1,"y":2}],"m":{"a.b/c":1,"x":1}}]' \
        --drop '*_url,l.x' --drop m.a.b/c
    gives '[{"id":1,"o":{"id":2},"l":[{"y":2}],"m":{"x":1}}]'
    as_json '[{"password":1}]' --drop pasword
    [ "$status" -eq 0 ]
    says "no record has a field 'pasword'"
}

@test "a path names the same values in every option" {
    data='[{"n":1,"o":[{"x":"aaa","y":1},{"y":2},{"x":"ccc"}]},{"n":2,"o":[{"x":"ddd"}]},{"n":3,"o":[]}]'
    for path in o.x 'o[].x' .o.x '.[].o[].x'; do
        as_json "$data" --fields "x=$path"
        gives '[{"x":["aaa",null,"ccc"]},{"x":["ddd"]},{"x":[]}]'
        as_json "$data" --drop "$path"
        gives '[{"n":1,"o":[{"y":1},{"y":2},{}]},{"n":2,"o":[{}]},{"n":3,"o":[]}]'
        as_json "$data" --truncate "$path=1" --drop y,n
        gives '[{"o":[{"x":"a..."},{},{"x":"c..."}]},{"o":[{"x":"d..."}]},{"o":[]}]'
    done
    for path in t.1 't[1]'; do
        as_json '[{"t":["aa","bb"]},{"t":["cc"]}]' --fields "x=$path"
        gives '[{"x":"bb"},{}]'
        as_json '[{"t":["aa","bb"]},{"t":["cc"]}]' --drop "$path"
        gives '[{"t":["aa"]},{"t":["cc"]}]'
        as_json '[{"t":["aa","bb"]},{"t":["cc"]}]' --truncate "$path=1"
        gives '[{"t":["aa","b..."]},{"t":["cc"]}]'
    done
}

@test "indexes to drop are all those of the input, and a first dot holds a name to the record" {
    as_json '[{"t":[0,1,2,3]}]' --drop t.0,t.1
    gives '[{"t":[2,3]}]'
    as_json '[{"id":1,"o":{"id":2}}]' --drop .id
    gives '[{"o":{"id":2}}]'
}

@test "a * in --fields keeps each match under its own name, unless a key has that very name" {
    as_json '[{"a_url":1,"id":2,"b_url":3,"l":[{"p":4,"q":5},{"p":6}]}]' --fields 'id,*_url,l.*,all=*_url,i*'
    gives '[{"id":2,"a_url":1,"b_url":3,"l[].p":[4,6],"l[].q":[5],"all":[1,3]}]'
    for fields in 'name=login,*' '*,name=login'; do
        as_json '[{"name":"Ann","login":"a1"},{"name":"Bo"}]' --fields "$fields"
        [[ $status -eq 0 && $(jq -c 'map(.name)' <<<"$output") == '["a1",null]' ]]
    done
    as_json '[{"count(id)":1,"count(*)":2}]' --fields 'count(*)'
    gives '[{"count(*)":2}]'
}

@test "--by through an array takes the highest, however it is spelled" {
    as_json '[{"name":"the first of them","o":[{"s":5}]},{"name":"the second of them","o":[{"s":1},{"s":0.6E1}]},{"name":"the third of them","o":[]}]' \
        --fields name --by o.s --max-tokens 20
    [[ $status == 0 && $output == $'[{"name":"the second of them"}]\n# 2 of 3 records left out' ]]
}

@test "a repeated key is an error, unless --no-strict keeps the last value" {
    given '{"port":1,\n"a":2,"port":3}' toon-pack
    fails 1 "<stdin>:2:7: duplicate key 'port'" --no-strict
    as_json '{"port":1,"a":2,"port":3}' --no-strict
    gives '{"port":3,"a":2}'
}

@test "--drop on an envelope leaves its records to the budget" {
    as_json "$(jq -nc '{next: "x", items: [range(50) | {n: .}]}')" --drop next --max-tokens 22
    [[ $status == 0 && $output == '{"items":[{"n":0}'* ]]
}

@test "--drop-empty reaches any depth, and what it empties, but keeps the places in arrays" {
    as_json '{"a":null,"g":{"h":{"i":""}},"data":[{"z":0,"f":false,"e":[]},null,{"k":{}}]}' --drop-empty
    gives '{"data":[{"z":0,"f":false},null,{}]}'
    as_json '{"a":null,"data":[{"b":null,"c":1}]}' --drop-empty --path data
    gives '{"a":null,"data":[{"c":1}]}'
    as_json "$(jq -nc '{a: null, b: [range(50) | {n: .}], c: "", d: [{n: 1}]}')" --drop-empty --max-tokens 36
    [[ $status == 0 && $output == '{"b":[{"n":0}'*$'],"d":[]}\n# '* ]]
}

@test "--truncate takes patterns, and a named field wins over them" {
    as_json '{"t":"abcdef","data":[{"a":"abcdef","b":["abcdef"],"c_x":"abcdef","d":"abcdef"}]}' \
        --truncate 'a=all,*=2,*_x=3,d=4'
    gives '{"t":"ab...","data":[{"a":"abcdef","b":["ab..."],"c_x":"abc...","d":"abcd..."}]}'
}

@test "a budget names each list that lost records" {
    as_json "$(jq -nc '[range(9) | {n: .}] | {a: .[:1], b: {c: .}, d: .}')" --max-tokens 45
    [[ $status == 0 && $output == *$'\n# '*' of 19 records left out: '*' from b.c, 9 from d' ]]
    says "'b.c' lost " "'d' lost 9 of 9"
    [[ $stderr != *"'a'"* ]]
}

@test "a budget states its cut inside the fence, in every form, and no name can end the comment" {
    jq -nc '{"a\n```b": [range(50) | {id: ., status: "ok"}], c: [{id: 0}]}' >in.json
    for format in auto packed toon json text; do
        toon-pack --format $format --fence --max-tokens 80 in.json >out 2>/dev/null
        toon-count --max 80 out
        [[ $(tail -n 2 out) == '# '*$' of 51 records left out: '*$' from a ```b, 1 from c\n````' ]]
        [ $format = text ] || toon-decode --unpack out | satisfies '.c == []'
    done
    toon-pack --max-tokens 80 in.json 2>/dev/null | toon-validate
    toon-pack --max-tokens 999 in.json >out
    run -1 grep '^#' out
}

@test "records that cost less than the comment would are not left out" {
    jq -nc '[range(30000) | {n: .}]' >in.json
    toon-pack in.json >whole
    toon-pack --max-tokens "$(toon-count <whole)" in.json | cmp - whole
}

@test "a budget over much data keeps as many records as fit" {
    jq -nc '[range(20000) | {id: ., text: ("word " * (. % 7 + 1) + "end")}]' >in.json
    toon-pack --max-tokens 3000 in.json >out
    toon-count --max 3000 out
    kept=$(toon-decode --unpack out | jq length)
    [ "$({ jq ".[:$kept + 1]" in.json | toon-pack && tail -n 1 out; } | toon-count)" -gt 3000 ]
}

@test "a field that no record has is an error that lists the fields" {
    for option in --fields=nope --truncate=nope=5 --by=nope; do
        as_json '' --max-tokens 99 "$option" kb.json
        fails 1 "kb.json: no record has the field 'nope'" 'path, content, score, id, metadata, metadata.score'
    done
    as_json "$(jq -nc '[range(99) | {"field\(.)": 1}]')" --fields nope
    fails 1 'field0, field1, ' ', ...'
    as_json '[]' --fields nope
    gives '[]'
}

@test "--truncate keeps N characters and never splits a grapheme" {
    as_json '[{"t":"abcd"},{"t":"abcde"},{"t":"éééé"},{"t":["abce\\u0301x",12345]},{"t":"a👩‍👩‍👧"},{"t":"abc🇯🇵"},{"t":"\\u0000\\nabc"}]' --truncate t=4
    gives '[{"t":"abcd"},{"t":"abcd..."},{"t":"éééé"},{"t":["abc...",12345]},{"t":"a..."},{"t":"abc..."},{"t":"\\u0000\\nab..."}]'
}

@test "--round works on decimal digits, halves away from zero" {
    as_json '[1.005,-2.675,9.999,0.004,-0.004,0.005,1.5,1e-7,1e400,"1.234",{"a":9007199254740993.125}]' --round 2
    gives '[1.01,-2.68,10,0,0,0.01,1.5,0,1e+400,"1.234",{"a":9007199254740993.13}]'
    as_json '[0.5,-0.4,99.5]' --round 0
    gives '[1,0,100]'
    as_json '[1.55e-7,5e-9,4e-9,1e-99999999999999999999]' --round 8
    gives '[1.6e-7,1e-8,0,0]'
}

@test "--max-tokens keeps as many records as fit, fence included" {
    jq -nc '[range(300) | {id: ., text: ("word " * (. % 7 + 1) + "end")}]' >in.json
    for max in 40 333 1500; do
        toon-pack --fence --max-tokens $max in.json >out 2>note
        toon-count --max $max out
        kept=$(toon-decode --unpack out | jq length)
        [ "$(cat note)" = "toon-pack: dropped $((300 - kept)) of 300 records to fit $max tokens" ]
        with_comment() {
            jq ".[:$1]" in.json | toon-pack --format packed --fence | sed "\$i\\
# $((300 - $1)) of 300 records left out"
        }
        with_comment "$kept" | cmp - out
        [ "$(with_comment $((kept + 1)) | toon-count)" -gt $max ]
    done
}

@test "--by drops the lowest first across sections, and keeps the order" {
    echo '[{"n":1,"s":2},{"n":2},{"n":3,"s":10}]' >a.json
    echo '[{"n":4,"s":-1},{"n":5,"s":2.5}]' >b.json
    echo '"title"' >c.json
    sed -i.old 's/"n":\([24]\)/"n":"record number \1, which is long enough to be worth leaving out"/g' a.json b.json
    expected=$'{"a":[{"n":1},{"n":3}],"b":[{"n":5}],"c":"title"}\n# 2 of 6 records left out: 1 from a, 1 from b'
    as_json '' --fields n --by s --max-tokens "$(toon-count <<<"$expected")" a.json b.json c.json
    [[ $status == 0 && $output == "$expected" ]]
    says 'dropped 2 of 6'
    as_json '[{"d":"2026-01"},{"d":"2026-03"},{"d":"2026-02"}]' --by d --max-tokens 22
    [[ $status == 0 && $output == $'[{"d":"2026-03"}]\n# 2 of 3 records left out' ]]
}

@test "when nothing fits, nothing is written" {
    echo old >out
    given '' toon-pack --max-tokens 3 -o out kb.json
    fails 1 'nothing fits in 3 tokens: one record takes' toon-fit
    [ "$(cat out)" = old ]
    given '[]' toon-pack --fence --max-tokens 1
    fails 1 'the output takes'
}

@test "--rag writes chunks and web results in one fenced block" {
    given '' toon-pack --rag kb_contexts=kb.json web.json
    gives '```toon
kb_contexts[2]{path,content,score}:
  a.md,"One, \\"two\\"\\nthree",0.88
  b.md,Four,0.99
web_results[2]{title,url,content}:
  T1,"https://a.example",Five
  T2,"https://b.example",Six
```'
}

@test "--rag keeps text whole, and fills gaps so that the table holds" {
    jq -nc '{path: "a", content: ("x" * 5001), score: 1}, {path: "b", content: ("x" * 500)}' |
        toon-pack --rag --max-tokens 4000 >out
    [ "$(sed -n 2p out)" = 'contexts[2]{path,content,score}:' ]
    toon-decode --unpack out | satisfies '.contexts | map(.content, .score) == ["x" * 5001, 1, "x" * 500, null]'
}

@test "--rag shortens a hit only when not even one fits, and says so" {
    jq -nc '[{path: "a", content: ("ça va " * 300), score: 0.1}, {path: "b", content: ("très bien " * 300), score: 0.9}]' >in.json
    toon-pack --rag --max-tokens 1000 in.json >out 2>/dev/null
    toon-decode --unpack out | satisfies '.contexts | map(.content) == ["très bien " * 300]'
    toon-pack --rag --max-tokens 200 in.json >out 2>/dev/null
    toon-count --max 200 out
    [ "$(toon-count <out)" -gt 195 ]
    [ "$(tail -n 3 out)" = $'# 1 of 2 records left out\n# the rest of 3000 characters left out\n```' ]
    toon-decode --unpack out | satisfies '.contexts[] | .path == "b" and (.content | test("^très bien .*[.]{3}$"))'
    given '' toon-pack --rag --max-tokens 20 in.json
    fails 1 'nothing fits in 20 tokens'
}

@test "other options override the preset" {
    given '' toon-pack --rag --name k --fields content,score --truncate content=3 --round 1 kb.json
    gives '```toon\nk[2]{content,score}:\n  One...,0.9\n  Fou...,1\n```'
    USE_TOON_FORMAT=false given '{"path":"p","content":"c","score":1}' toon-pack --rag --format toon
    gives '```toon\ncontexts[1]{path,content,score}:\n  p,c,1\n```'
}

@test "--rag gives a table even for one hit, and text with USE_TOON_FORMAT=false" {
    given '[{"path":"p","content":"Only this","score":1}]' toon-pack --rag
    gives '```toon\ncontexts[1]{path,content,score}:\n  p,Only this,1\n```'
    USE_TOON_FORMAT=false given '' toon-pack --rag kb.json web.json
    gives 'One, "two"\nthree\n\nFour\n\nT1\nhttps://a.example\nFive\n\nT2\nhttps://b.example\nSix'
}

@test "--rag takes a search that found nothing, and refuses other data" {
    given '{"query":"q","results":[]}' toon-pack --rag
    gives '```toon\ncontexts: []\n```'
    given '[]' toon-pack --rag kb.json -
    [[ $status == 0 && $output == *$'\nweb_results: []\n```' ]]
    given '[{"path":"p","words":"t"}]' toon-pack --rag
    fails 1 'no hits with a text' 'path, words' '--fields content=FIELD'
}

@test "--rag drops the lowest score first, even one in the metadata that is not shown" {
    jq '.[0].content *= 9' kb.json >long.json
    given '' toon-pack --rag --max-tokens 40 long.json
    [[ $status == 0 && $output == $'```toon\ncontexts[1]{path,content,score}:\n  b.md,Four,0.99\n# 1 of 2 records left out\n```' ]]
    given '' toon-pack --rag --fields content --max-tokens 30 long.json
    [[ $status == 0 && $output == $'```toon\ncontexts[1]{content}:\n  Four\n# 1 of 2 records left out\n```' ]]
}

@test "--format text gives the values of records that have no content" {
    given '[{"title":"A","tags":["x"],"none":null},"B\\n",{}]' toon-pack --format text
    gives 'A\n["x"]\n\nB'
}

@test "--explain gives the choice, the saving, and why arrays are not tables" {
    given '{"a":[{"x":1},{"x":1,"y":2}],"b":{"c":[{"x":1,"y":2},{"x":1}]},"d":[{"x":[]}],"e":[{"x":1},2],"f":[{"x":{"y":1}},{"x":1}],"g":[{"x":{}}],"h":[{"x":1}],"i":[1]}' toon-pack --explain --format toon
    [ "$status" -eq 0 ]
    says ".a is not a plain table: record 2 has what the first lacks: 'y'" \
        ".b.c is not a plain table: record 2 lacks 'y'" "record 1 has an array in 'x'" \
        'record 2 is not an object' "whether there is an object in 'x'" "an empty object in 'x'" \
        'chose TOON, comma, which loses'
    [[ $stderr != *'.h is'* && $stderr != *'.i is'* ]]
    given "$(jq -nc '[range(30) | {id: ., n: .}]')" toon-pack --explain
    [ "$status" -eq 0 ]
    says "TOON, comma  $(printf %8d "$(toon-count <<<"$output")") tokens" 'which saves'
}

@test "bad input is refused with its place, and a seekable stdin is put back" {
    echo '[1,]' >bad.json
    given '' toon-pack kb.json bad.json
    fails 1 'bad.json:1:4'
    [ "$({ toon-pack 2>/dev/null || cat; } <bad.json)" = '[1,]' ]
    given '' toon-pack missing.json
    fails 3 'missing.json: cannot open'
}

@test "bad usage exits 2" {
    for usage in '--format yaml' '--fields a,,b' '--fields a,a=b' '--truncate a' '--truncate a=0' \
        '--notation 1' '--drop a,,b' '--path=' '--round -1' '--max-tokens 0' '--by a' '- -' '--name n a=kb.json' $'--name \xff'; do
        # shellcheck disable=SC2086
        given '' toon-pack $usage
        fails 2
    done
}

@test "plain TOON that is too long to win is not counted" {
    { printf '[%.0s' $(seq 999) && printf '{},%.0s' $(seq 999) && printf '1' && printf ']%.0s' $(seq 999); } >deep.json
    given '' toon-pack --explain deep.json
    [[ $status == 0 && $output == "$(cat deep.json)" && $stderr != *'TOON, comma'* ]]
}

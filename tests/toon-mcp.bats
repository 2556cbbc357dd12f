#!/usr/bin/env bats
# toon-mcp, line by line. `make differential` runs it between the SDK's client and real servers.
# shellcheck disable=SC2154,SC2016 # bats' run sets output and stderr; $ is jq's

load agents

# asks ID METHOD PARAMS and answers ID RESULT add to the two sides. PARAMS and RESULT are jq
# programs, in which $jobs and $log are texts, and text makes a block.
message() {
    [ -e log ] || ./suite 900 0 >log 2>&1
    jq -nc --rawfile jobs jobs.json --rawfile log log "def text: {type: \"text\", text: .}; {jsonrpc: \"2.0\"} + $1"
}

asks() {
    message "{id: $1, method: \"$2\", params: ($3)}" >>requests
}

answers() {
    message "{id: $1, result: ($2)}" >>replies
}

# calls ID TOOL RESULT
calls() {
    asks "$1" tools/call "{name: \"$2\"}"
    answers "$1" "$3"
}

lists() {
    asks 0 tools/list {}
    answers 0 "{tools: [$1 | {inputSchema: {}, outputSchema: {}} + .]}"
}

# The server answers once it has read all.
proxy() {
    toon-mcp "$@" -- sh -c 'cat >received; cat replies' <requests >out
}

result() {
    jq -c "select(.id == $1).result" out
}

text_of() {
    result "$1" | jq -j ".content[${2:-0}].text"
}

# is_as_sent ID
is_as_sent() {
    satisfies --slurpfile sent replies "select(.id == $1) | IN(\$sent[])" out
}

# read_more BUDGET ARGUMENTS: in a new process, about the result with id 1. Prints the text.
read_more() {
    message "{id: 9, method: \"tools/call\", params: {name: \"toon_more\", arguments: ({id: \"$(text_of 1 | sed -n '$s/.* id //p')\"} + $2)}}" |
        toon-mcp -n "$1" -- cat | jq -j '.result | if .isError then "error: " else "" end + .content[0].text' | tee page
    toon-count --max "$1" page >/dev/null
}

@test "a result's JSON is packed, and every other byte passes" {
    asks 1 tools/call '{name: "q"}'
    start='{ "result" : {"n":1.50e3, "content": [ {"type":"image","data":"\u0041"} , {"text": '
    end=$' , "type":"text","annotations":{"priority":1.0}} ],"isError":false,"_meta":{"a":-0} },\t"id":1}\r'
    echo "$start$(jq -Rs . jobs.json)$end" >replies
    proxy
    [[ $(<out) == "$start"*'{id'*"$end" ]]
    text_of 1 1 | unpacks_to jobs.json
    cmp requests received
}

@test "keys keep their order, and numbers their spelling" {
    for n in $(seq 30); do printf '{"n":%d.50,"id":900719925474099%d},{"id":1e%d,"n":-0},' "$n" "$n" "$n"; done |
        sed 's/.*/[&{}]/' >jobs.json
    calls 1 q '{content: [$jobs | gsub(","; ",\n    ") | text]}'
    proxy
    text_of 1 | toon-decode --unpack -c | tr -d '\n' | cmp - <(tr -d '\n' <jobs.json)
}

@test "what is not understood passes both ways" {
    printf '%b' 'hello\n\n{"id":1,"method":"tools/call"}\n{"id":\n\xff\xfe\n[]\n[1]\n{"id":1,"result":"\\ud800"}\n{}x\n{"id":1,"result":[]}' >requests
    cp requests replies
    proxy -n 100
    cmp requests received
    cmp replies out
}

@test "only the answer to a call is changed" {
    result='{content: [$jobs | text]}'
    asks '"1"' prompts/get {}
    asks 1 tools/call '{name: "q"}'
    message "{id: 1, method: \"sampling/createMessage\", params: $result}" >>replies
    answers '"1"' "$result"
    calls 2 q "$result + {resultType: \"input_required\"}"
    calls 3 q "$result"
    message '{method: "notifications/cancelled", params: {requestId: 3}}' >>requests
    answers 1 "$result"
    proxy
    sed '$d' out | cmp - <(sed '$d' replies)
    tail -n 1 out | satisfies '.result.content[0].text | contains("{id")'
}

@test "results in batches and in tasks are packed" {
    message '{id: 1, method: "tools/call", params: {name: "q"}} | [., {id: 2, method: "ping"}]' >requests
    message '{id: 1, result: {content: [$jobs | text]}} | [{id: 2, result: {}}, .]' >replies
    proxy
    jq -j '.[1].result.content[0].text' out | unpacks_to jobs.json
    rm requests replies
    calls 1 q '{task: {taskId: "t"}}'
    asks 2 tasks/result '{taskId: "t"}'
    answers 2 '{content: [$jobs | text]}'
    asks 3 tasks/get '{taskId: "t"}'
    answers 3 '{taskId: "t", status: "completed", result: {content: [$jobs | text]}}'
    : >out
    # shellcheck disable=SC2094 # the client waits for the first answer
    { head -n 1 requests && eventually test -s out && sed 1d requests; } |
        toon-mcp -- sh -c 'while read -r _; do read -r line <&4; printf "%s\n" "$line"; done 4<replies' >out
    is_as_sent 1
    text_of 2 | unpacks_to jobs.json
    result 3 | jq -j '.result.content[0].text' | unpacks_to jobs.json
}

@test "the structure moves into the text, and nothing of either is lost" {
    jq '{jobs: .}' jobs.json >structure.json
    structure='structuredContent: {jobs: ($jobs | fromjson)}'
    lists '{name: "q"}'
    calls 1 q "{$structure} | .content = [.structuredContent | .jobs[] |= {state, name, id} | tojson | text]"
    calls 2 q "{$structure, content: [\$jobs | text]}"
    calls 3 q "{$structure, content: [\$jobs | fromjson[] | tojson | text]}"
    calls 4 q "{$structure}"
    calls 5 q "{$structure, content: [\"60 jobs\" | text]}"
    calls 6 q '{structuredContent: {content: $log}, content: [$log | text]}'
    calls 7 q '{structuredContent: {count: 60}, content: [$jobs | text]}'
    calls 8 q "{$structure, content: [\$log[:3000] | text]}"
    proxy
    result 0 | satisfies '.tools == [{inputSchema: {}, name: "q"}]'
    for id in 1 2 3 4; do
        result "$id" | satisfies 'keys == ["content"] and (.content | length) == 1'
        text_of "$id" | unpacks_to structure.json
    done
    [[ $(text_of 5) == '60 jobs' && $(text_of 7 1) == *count*60* ]]
    text_of 5 1 | unpacks_to structure.json
    result 6 | satisfies --rawfile log log '. == {content: [{type: "text", text: $log}]}'
    text_of 7 | unpacks_to jobs.json
    is_as_sent 8
}

@test "a tool whose schema the client may hold keeps its structure" {
    calls 1 q '{structuredContent: {a: 1}, content: ["{\"a\":1}" | text]}'
    lists '{name: "q"}'
    asks 2 tools/list {}
    echo '{"id":2,"result":{"tools":[{"name":"q","title":"\ud800","outputSchema":{}}]}}' >>replies
    calls 3 q '{structuredContent: {a: 1}, content: ["{\"a\":1}" | text]}'
    proxy
    sed 2d out | cmp - <(sed 2d replies)
}

@test "widgets, file reads and skipped tools are left alone, even under a budget" {
    result='{structuredContent: {content: $jobs}, content: [$jobs | text]}'
    lists '({name: "chart", _meta: {ui: {}}}, {name: ("read_text_file", "getFileContents", "export_all")})'
    id=0
    for tool in chart read_text_file getFileContents export_all; do calls $((++id)) "$tool" "$result"; done
    asks 5 tools/call '{name: "shell", arguments: {command: "cat jobs.json"}}'
    asks 6 tools/call '{name: "view", arguments: {file_path: "jobs.json"}}'
    answers 5 "$result"
    answers 6 "$result"
    calls 7 read_graph "$result"
    proxy -n 100 --skip none --skip 'export_*'
    result 0 | satisfies '[.tools[] | has("outputSchema")] == [true, true, true, true, false]'
    for id in 1 2 3 4 5 6; do is_as_sent "$id"; done
    text_of 7 | grep -q 'left out'
}

@test "without a budget nothing is cut, and no tool is added" {
    asks 0 tools/list {}
    answers 0 '{tools: []}'
    calls 1 toon_more '{content: [$log * 40 | text]}'
    proxy
    cmp out replies
}

@test "one budget covers all blocks, and short ones stay whole" {
    calls 1 q '{content: [("first", $log, $jobs, "next: 2") | text]}'
    calls 2 q '{content: [($log | split("\n")[] | text), {type: "image", data: "x"}]}'
    proxy -n 600
    for id in 1 2; do
        result "$id" | jq -j '[.content[].text | strings] | join("\n")' >all
        toon-count --max 600 all
        grep -q FAILED all
    done
    [[ $(text_of 1) == first && $(text_of 1 3) == 'next: 2' ]]
    result 2 | satisfies '.content[-1].data == "x"'
}

@test "a budget is in Claude's tokens for a client that says it is Claude" {
    needs_claude_vocabularies
    asks 0 initialize '{clientInfo: {name: "claude-code"}}'
    calls 1 q '{content: [$log | text]}'
    proxy -n 300
    text_of 1 | toon-count -t claude-4.7 --max 300
    proxy -n 300 -t o200k_base
    [ "$(text_of 1 | toon-count -t claude-4.7)" -gt 300 ]
}

@test "the added tool is on one page of the list" {
    lists '{name: "q"}'
    asks 1 tools/list '{cursor: "2"}'
    answers 1 '{tools: [{name: "r"}]}'
    proxy -n 100
    satisfies -s '[.[].result.tools[].name] == ["q", "toon_more", "r"]' out
}

@test "the added tool reads a cut result by lines and by query" {
    calls 1 q '{content: [$log | text]}'
    proxy -n 200
    read_more 200 '{lines: "7-9"}' | cmp - <(sed -n 7,9p log)
    read_more 200 '{lines: 901}' | cmp - <(tail -n 1 log)
    read_more 200 '{query: "test 333"}' >found
    grep -q 'test 333 of' found
    for bad in '{lines: "0-2"}' '{lines: "902"}' '{lines: "x"}' '{path: "a"}' '{id: "../../../work/log"}'; do
        [[ $(read_more 200 "$bad") == 'error: '* ]]
    done
}

@test "page after page gives the whole, even of one long line" {
    calls 1 q '{content: [$log[:1500] + "é" * 900 + "\nend\n" | text]}'
    proxy -n 200
    range='{}'
    while [ -n "$range" ]; do
        read_more 200 "$range" >/dev/null
        range=$(sed -nE '$s/^# not shown: lines ([0-9-]+)( with offset ([0-9]+))?$/{lines: "\1", offset: "\3"}/p' page)
        jq -Rsj 'sub("\n# not shown.* offset .*\n$"; "") | sub("# not shown.*\n$"; "")' page >>all
    done
    cmp all <(jq -j '.result.content[0].text' replies)
}

@test "the added tool reads JSON by path" {
    calls 1 q '{content: [{jobs: ($jobs | fromjson), log: $log} | tojson | text]}'
    proxy -n 100
    read_more 100 '{path: "jobs.41"}' | unpacks_to <(jq '.[41]' jobs.json)
    read_more 100 '{path: "jobs[].name", lines: 42}' | cmp - <(jq '.[41].name' jobs.json)
    read_more 100 '{path: "jobs", lines: "3-4"}' | cmp - <(jq -c '.[2:4][]' jobs.json)
    read_more 100 '{path: "log", lines: "451"}' | cmp - <(sed -n 451p log)
    [[ $(read_more 100 '{path: "job"}') == 'error: '*jobs*log* ]]
}

@test "a result that cannot be saved passes whole" {
    calls 1 q '{content: [$log | text]}'
    XDG_CACHE_HOME=$PWD/suite proxy -n 100 2>errors
    cmp out replies
    grep -q 'cannot save' errors
}

@test "both directions flow while the client only writes" {
    seq 400000 >replies
    mkfifo pipe
    { seq 400000 && : >written; } | toon-mcp -- sh -c 'cat replies & cat >received; wait' >pipe &
    exec 5<pipe
    eventually test -e written
    cmp - replies <&5
    cmp received replies
}

@test "a line too long to read passes" {
    head -c 70000000 /dev/zero | toon-mcp -- cat | cmp - <(head -c 70000000 /dev/zero)
}

@test "the proxy ends with the server, after its last words, and with its status" {
    mkfifo silent
    run -4 toon-mcp -- sh -c 'cat silent 2>&- 3>&- & printf last; exit 4' <>silent
    [ "$output" = last ]
    run -127 toon-mcp -- no-such-server
}

@test "a server that ignores SIGTERM does not outlive the proxy" {
    for signal in TERM $([ "$(uname)" != Linux ] || echo KILL); do
        rm -f pid
        toon-mcp -- sh -c 'trap "" TERM; echo $$ >pid; exec sleep 60' 3>&- &
        eventually test -s pid
        kill -"$signal" $!
        wait $! || status=$?
        [ "$status" -eq 137 ]
        eventually is_gone "$(<pid)"
    done
}

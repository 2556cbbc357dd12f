#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016 # bats' run sets output and stderr; $ is jq's

load helpers

setup() {
    common_setup
    needs toon-fit
    jq -nc '[range(400) | {id: ., name: "job-\(. * 7919 % 1000)", state: "done"}]' >jobs.json
    seq -f 'step %g of the build went well' 2000 >build.log
}

# fits BUDGET TEXT... <INPUT: the output, left in out, is within the budget and has each TEXT.
fits() {
    toon-fit -n "$1" >out
    toon-count --max "$1" out
    for text in "${@:2}"; do
        grep -qF -- "$text" out || { cat out && return 1; }
    done
}

# event TOOL RESPONSE: RESPONSE is a jq program over the text of jobs.json.
event() {
    jq -Rsc --arg tool "$1" "{hook_event_name: \"PostToolUse\", tool_name: \$tool, tool_response: ($2)}" jobs.json
}

@test "what fits and would not get cheaper passes through byte for byte" {
    for input in '' 'ok' 'a\r\nb\r\n' '[INFO] {pid=4}\n[1] done\n' '[1,2]'; do
        printf '%b' "$input" >in
        toon-fit in | cmp - in
    done
}

@test "JSON and JSON Lines that fit are packed, and unpack" {
    { echo && jq . jobs.json && printf '\n\n\n\n'; } | toon-fit -n 5000 | toon-decode --unpack | jq -e --slurpfile in jobs.json '. == $in[0]'
    jq -c '.[]' jobs.json | toon-fit -n 5000 | toon-decode --unpack | jq -e --slurpfile in jobs.json '. == $in[0]'
}

@test "JSON is found between lines, after headers, in events and under colour" {
    { printf 'HTTP/1.1 200 OK\r\n\r\n' && jq -C '.[:40]' jobs.json && echo Done; } | fits 500 '200 OK' '"(=rows)"[40' Done
    run -1 grep -E $'left out|\e' out
    jq -r '.[:40][] | "data: \(tojson)\n"' jobs.json | fits 500 '"(=rows)"[40'
}

@test "a list that was cut says so beside it, and in the last line" {
    jq '{kind: "List", items: .}' jobs.json | fits 200 'kind' '"items left out"' ' of 400 items'
    [[ $(tail -n 1 out) == '# '*' items left out' ]]
}

@test "long strings give way before records" {
    jq '.[:9] | map(.body = .name + " word" * 900)' jobs.json | fits 1000 '[9' ' bytes left out] '
    run -1 grep 'items left out' out
}

@test "a failure in the middle keeps the lines around it, and its trace" {
    { head -n 900 build.log && echo 'TypeError: no such unit' && seq -f '    at frame%g' 9 && tail -n 900 build.log; } |
        fits 300 'step 900 ' TypeError frame9 'lines left out]'
}

@test "--keep keeps what matches" {
    toon-fit -n 200 --keep 'step 12(34|99) ' build.log >out
    grep 'step 1234 ' out
    grep 'step 1299 ' out
}

@test "repeated lines fold, and progress goes, but lines that only end in CR stay" {
    { yes again | head -n 900 && seq -f 'got %g%%' 100 | tr '\n' '\r' && printf '\none\rtwo\n'; } |
        fits 50 'again [900 times]' 'got 100%' one two
    run -1 grep '57%' out
}

@test "broken input gives useful output" {
    head -c 9000 jobs.json | fits 200 job-919 'left out' 'the JSON breaks off here'
    { printf 'caf\xE9\n' && cat build.log; } | fits 100 $'caf\xEF\xBF\xBD'
    sed 's/job-0/half \\ud83d/' jobs.json | fits 100 $'half \xEF\xBF\xBD' 'of 400 items'
    { printf '[%.0s' $(seq 5000) && printf ']%.0s' $(seq 5000); } | fits 100 '[[[' 'bytes left out'
    iconv -t UTF-16 build.log | fits 100 'step 1 of'
    gzip <build.log | fits 50 '# binary data: '
}

@test "input beyond the window keeps its ends, its odd record and its count" {
    { printf start && head -c 20000000 /dev/zero | tr '\0' x && echo end; } | fits 100 start end 'bytes left out'
    awk 'BEGIN { printf "{\"kind\":\"List\",\"items\":["
        for (i = 0; i < 300000; i++) printf "%s{\"id\":%d,\"state\":\"%s\"}", i ? "," : "", i, i == 77777 ? "paused" : "done"
        print "]}" }' | fits 300 List paused 299999 'of 300000 items left out'
}

@test "a signal for the whole pipeline still gets the output fitted" {
    mkfifo pipe
    toon-fit -n 100 <pipe >fitted &
    exec 5>pipe
    cat build.log >&5
    eventually is_blocked $! toon-fit
    kill -TERM $!
    exec 5>&-
    wait $!
    [[ $(<fitted) == *'step 2000 '*'left out' ]]
}

@test "--save keeps the input privately, only when something was cut, and names it" {
    toon-fit -n 9000 --save kept/here jobs.json >/dev/null
    [ -z "$(ls -A kept/here)" ]
    saved=$(toon-fit -n 100 --save kept/here build.log | sed -n '$s/.*all is in //p')
    cmp "$saved" build.log
    [[ $(find "$saved" -perm 600) && $(ls -A kept/here) == "${saved##*/}" ]]
}

@test "--save removes its own oldest copies, and nothing else" {
    mkdir kept
    touch -t 202001010000 kept/mine.txt kept/fit-000000000000.txt
    for n in $(seq 100 198); do : >"kept/fit-000000000$n.txt"; done
    toon-fit -n 100 --save kept build.log >/dev/null
    [[ -e kept/mine.txt && ! -e kept/fit-000000000000.txt && $(find kept -type f | wc -l) -eq 101 ]]
}

@test "a copy that cannot be saved is an error, after the output" {
    given '' toon-fit -n 100 --save build.log/below build.log
    [[ $status -eq 3 && $output == *'left out' ]]
    says 'cannot save the input'
}

@test "the hook answers for Bash and MCP in their own shapes" {
    event Bash '{stdout: ., stderr: "1 warning", interrupted: false, isImage: false}' | toon-fit -n 200 --hook claude |
        jq -e '.hookSpecificOutput | .hookEventName == "PostToolUse" and (.updatedToolOutput
            | (.stdout | contains("left out")) and del(.stdout) == {stderr: "1 warning", interrupted: false, isImage: false})'
    event mcp__db__query '[{type: "text", text: .}, {type: "image", data: "x"}]' | toon-fit -n 200 --hook claude |
        jq -e '.hookSpecificOutput.updatedToolOutput | (.[0].text | contains("left out")) and .[1].data == "x"'
    cp build.log jobs.json
    event Bash '{stdout: .}' | toon-fit -n 9000 --hook claude |
        jq -e '.hookSpecificOutput.updatedToolOutput.stdout | length | . <= 10000 and . > 7000'
}

@test "the hook is silent about other tools, images, short output and what is no event" {
    for input in "$(event Read '{stdout: .}')" "$(event Bash '{stdout: ., isImage: true}')" \
        "$(event Bash '{stdout: "ok"}')" 'no event' '[]' ''; do
        run --separate-stderr toon-fit -n 100 --hook claude <<<"$input"
        gives ''
    done
}

@test "bad usage exits 2" {
    for usage in '-n 49' '--keep (' '--keep step\d' '--hook other' '--save=' 'a b'; do
        # shellcheck disable=SC2086
        given '' toon-fit $usage
        fails 2
    done
}

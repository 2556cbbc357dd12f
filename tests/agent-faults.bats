#!/usr/bin/env bats
# Allocations fail in turn. A result is then reworked as usual, or passes as it was.
# shellcheck disable=SC2016 # $ is jq's

load agents

# sweep ORIGINAL FUNCTION: the function prints a result by way of $faulty. It may fail only before it
# has started its command, which makes the file `started`.
sweep() {
    faulty=$BIN/../faulty
    [ -d "$faulty" ] || skip 'the linker here cannot wrap calls'
    FAULT=allocation FAULT_COUNT=count "$2" >usual
    run -1 cmp -s usual "$1"
    local at passed=0 step=$(($(<count) / 60 + 1))
    for ((at = 1; at <= $(<count); at += step)); do
        rm -f started
        FAULT=allocation FAULT_AT=$at "$2" >result 2>errors || { [[ $? -eq 3 && ! -e started ]] && continue; }
        cmp -s result usual && continue
        cmp result "$1" || { echo "allocation $at" && cat errors && return 1; }
        passed=$((passed + 1))
    done
    [ "$passed" -gt 0 ]
}

by_run() {
    "$faulty/toon-run" sh -c ': >started; ./suite 2000 0'
}

by_prefix() {
    : >output
    "$faulty/toon-claude-shell" ': >started; jq . jobs.json' >>output 2>&1 && cat output
}

by_proxy() {
    "$faulty/toon-mcp" -- sh -c ': >started; cat >received; cat replies' <requests && cmp requests received
}

by_hook() {
    "$faulty/toon-fit" --hook claude <event
}

@test "toon-run and the prefix survive each fault" {
    ./suite 2000 0 >log 2>&1
    sweep log by_run
    sweep jobs.json by_prefix
}

@test "the proxy and the hook survive each fault" {
    echo '{"id":1,"method":"tools/call","params":{"name":"q"}}' >requests
    jq -Rsc '{id: 1, result: {content: [{type: "text", text: .}]}}' jobs.json >replies
    sweep replies by_proxy
    jq '{hook_event_name: "PostToolUse", tool_name: "mcp__a__b", tool_response: .result.content}' replies >event
    sweep /dev/null by_hook
}

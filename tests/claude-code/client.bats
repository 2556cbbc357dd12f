#!/usr/bin/env bats
# What reaches the model from a real Claude Code. CLAUDE_CODE_RUNNER is a script that runs one
# offline, against a scripted stand-in for the API: see `make test-claude-code` in src/README.md.
# shellcheck disable=SC2016 # $ is jq's, or an inner shell's

load ../agents

PREFIX='{env: {CLAUDE_CODE_SHELL_PREFIX: "toon-claude-shell"}}'
HOOK='{hooks: {PostToolUse: [{matcher: "Bash|mcp__.*", hooks: [{type: "command", command: "toon-fit --hook claude"}]}]}}'
ALLOWED='{permissions: {allow: ["Bash", "Read", "mcp__s"]}}'

# server OPTION...: the stand-in MCP server, behind toon-mcp if there are options.
server() {
    jq -n --arg modules "$MODULES" '$ARGS.positional
        | {mcpServers: {s: {command: .[0], args: .[1:], env: {MODULES: $modules}}}}' \
        --args -- ${1:+toon-mcp} "$@" node "$ROOT/tests/mcp/server.mjs" >servers.json
}

# session SETTINGS STEPS: both are jq programs, and a step that is a string is a Bash command.
# Leaves the tool results in results.json.
session() {
    rm -rf run && mkdir -p run/project/sub && cp suite jobs.json run/project
    [ -e servers.json ] || echo '{"mcpServers": {}}' >servers.json
    jq -n "$1" >settings.json
    jq -n "[($2) | if type == \"string\" then {tool: \"Bash\", input: {command: .}} else . end]" >turns.json
    TMPDIR=$RUNNER_TMPDIR python3 "$CLAUDE_CODE_RUNNER" run turns.json \
        "claude -p go --settings '$PWD/settings.json' --mcp-config '$PWD/servers.json'" >results.json
    satisfies --slurpfile turns turns.json 'length == ($turns[0] | length)' results.json
}

text() {
    jq -r ".[$1].text" results.json
}

@test "the failure reaches the model in short and long runs that pass and fail" {
    runs='"./suite 900 0", "./suite 900 1", "./suite 9000 0", "./suite 9000 2"'
    session "$ALLOWED" "$runs"
    satisfies 'map(.text | contains("FAILED")) == [true, false, false, false]' results.json
    session "$ALLOWED + $PREFIX" "$runs"
    satisfies 'all(.text | contains("FAILED: the disk is full")) and map(.failed) == [false, true, false, true]' results.json
    [[ $(text 1) == $'Exit code 1\n'* && $(text 3) == $'Exit code 2\n'* ]]
    text 0 | cmp - <(./suite 900 0 2>&1)
    cmp "$(text 3 | saved_copy)" <(./suite 9000 2 2>&1)
}

@test "the limits that we go by are Claude Code's" {
    session "$ALLOWED" '"printf %030000d 1", "printf %030001d 1", "printf %011000d 1; exit 255", "printf %011100d 1; exit 1",
        "seq 5000 >a; diff a /dev/null | head -c 20000; grep -q x a"'
    satisfies 'map(.text | test("persisted-output|truncated")) == [false, true, false, true, false]' results.json
}

@test "file reads arrive byte for byte, and other JSON is packed" {
    for ours in "$PREFIX" "$HOOK"; do
        session "$ALLOWED + $ours" '"cat jobs.json", "cd sub && sed -n 1,200p ../jobs.json", "jq . ../jobs.json"'
        text 0 | cmp - jobs.json
        text 1 | cmp - <(head -n 200 jobs.json)
        text 2 | grep -q '{id'
        text 2 | unpacks_to jobs.json
    done
}

@test "deny rules, approvals, cd, other hooks and stdio servers work as without us" {
    server
    others='{permissions: {allow: ["Bash(./suite:*)", "Bash(cd:*)", "Bash(pwd)", "mcp__s__echo"], deny: ["Bash(rm:*)"]},
        hooks: {PreToolUse: [{matcher: "Bash", hooks: [{type: "command", command: "jq \"select(.tool_input.command | test(\\\"77\\\"))
            | {hookSpecificOutput: {hookEventName: .hook_event_name, permissionDecision: \\\"deny\\\", permissionDecisionReason: \\\"by the hook\\\"}}\""}]}]}}'
    steps='"./suite 2 0", "rm jobs.json", "python3 -c 1", "./suite 77 0", "cd sub", "pwd",
        {tool: "mcp__s__echo", input: {words: "heard"}}, {tool: "mcp__s__rows", input: {count: 1}}'
    session "$others" "$steps"
    satisfies 'map(.failed) == [false, true, true, true, false, false, false, true]' results.json
    [[ $(text 3) == *'by the hook'* && $(text 5) == */sub && $(text 6) == heard ]]
    mv results.json without.json
    session "$others + $PREFIX" "$steps"
    diff without.json results.json
    server --
    session "$others + $PREFIX | .hooks += $HOOK.hooks" "$steps"
    diff without.json results.json
}

@test "a command in the background is read while it runs" {
    session "$ALLOWED + $PREFIX" '{tool: "Bash", input: {command: "echo early; sleep 5", run_in_background: true}},
        "sleep 1; cat \"$HOME\"/claude-*/*/*/tasks/*.output | grep -m 1 early", "timeout 9 tail -f /dev/null & echo started"'
    [[ $(text 1) == early && $(text 2) == started ]]
}

@test "the hook fits what Claude Code would have put in a file" {
    server
    session "$ALLOWED + $HOOK" '"./suite 9000 0", {tool: "mcp__s__rows", input: {count: (300, 2000, 20000)}}'
    [[ $(text 0) == *'FAILED: the disk is full'* ]]
    cmp "$(text 0 | saved_copy)" <(./suite 9000 0 2>&1)
    text 1 | toon-decode --unpack | satisfies '.rows | length == 300'
    text 2 | toon-decode --unpack | satisfies '.rows | length == 2000'
    satisfies '.rows | length == 20000' "$(text 3 | saved_copy)"
}

@test "through the proxy a structured result arrives packed, and a cut one can be read on" {
    server -n 1000
    calls='{tool: "mcp__s__rows", input: {count: (50, 5000)}}'
    session "$ALLOWED" "$calls"
    text 0 | grep -q '{id'
    text 0 | toon-decode --unpack | satisfies '.rows | length == 50'
    session "$ALLOWED" "$calls, {tool: \"mcp__s__toon_more\", input: {id: \"$(text 1 | sed -n 's/.* id //p')\", path: \"rows.2345.name\"}}"
    [ "$(text 2)" = 'row 2345' ]
}

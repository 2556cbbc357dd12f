#!/usr/bin/env bats
# toon-fit --hook claude, on events in the shapes that Claude Code sends.
# shellcheck disable=SC2154,SC2016,SC2094 # bats' run sets output and stderr; $ is jq's; files are only read

load agents

# hook TOOL INPUT RESPONSE OPTION... <TEXT: RESPONSE is a jq program over TEXT. Prints its replacement.
hook() {
    jq -Rsc --arg tool "$1" --arg here "$PWD" "{hook_event_name: \"PostToolUse\", transcript_path: \"\(\$here)/session.jsonl\",
        tool_name: \$tool, tool_input: $2, tool_response: ($3)}" |
        toon-fit --hook claude "${@:4}" | jq -c '.hookSpecificOutput | select(.hookEventName == "PostToolUse").updatedToolOutput'
}

stays() {
    local answer
    answer=$(hook "$@") && [ -z "$answer" ]
}

@test "JSON is packed in each tool's own shape" {
    hook Bash '{command: "jq . jobs.json"}' '{stdout: ., stderr: "1 warning", isImage: false}' <jobs.json >out
    satisfies 'del(.stdout) == {stderr: "1 warning", isImage: false} and (.stdout | contains("{id"))' out
    jq -r .stdout out | unpacks_to jobs.json
    hook mcp__db__query {} '[{type: "image", data: "x"}, {type: "text", text: .}]' <jobs.json >out
    satisfies '.[0] == {type: "image", data: "x"}' out
    jq -r '.[1].text' out | unpacks_to jobs.json
    hook mcp__db__query {} . <jobs.json | jq -r . | unpacks_to jobs.json
    hook mcp__db__query {} '{content: [{type: "text", text: .}]}' <jobs.json | jq -r '.content[0].text' | unpacks_to jobs.json
}

@test "what Claude Code shows is not cut, unless there is a budget" {
    ./suite 900 0 >log 2>&1
    stays Bash {} '{stdout: .}' <log
    stays mcp__ci__log {} '. + .[:20000]' <log
    hook mcp__ci__log {} '. + . + .' <log | satisfies 'contains("FAILED") and contains("left out")'
    hook Bash {} '{stdout: ., stderr: "1 warning"}' -n 200 <log >out
    satisfies '.stderr == "1 warning" and (.stdout | contains("FAILED"))' out
    jq -j '.stdout, .stderr' out | toon-count --max 200 -t "$(toon-count -t claude-4.7 </dev/null >&2 && echo claude-4.7 || echo o200k_base)"
}

@test "of a long output the whole is fitted and saved, or none of it" {
    ./suite 5000 0 >log 2>&1
    long='{stdout: .[:30000], stderr: "", persistedOutputPath: "log", persistedOutputSize: length}'
    hook Bash {} "$long" <log >out
    satisfies 'keys == ["stderr", "stdout"] and (.stdout | contains("FAILED"))' out
    cmp "$(jq -j .stdout out | saved_copy)" log
    stays Bash {} "$long | .persistedOutputSize += 1" -n 100 <log
    stays Bash {} "$long | .persistedOutputPath = \"gone\"" -n 100 <log
    stays Bash {} '{stdout: ., backgroundTaskId: "b1"}' -n 100 <log
}

@test "a long MCP result is read from this session's file, and from no other" {
    mkdir -p session/tool-results
    ./suite 5000 0 2>&1 | tee secret >session/tool-results/text
    jq -Rs '[{type: "text", text: .}, {type: "text", text: "next: 2"}]' secret >session/tool-results/blocks
    notice='"Error: result (140,000 characters) exceeds maximum allowed tokens. Output has been saved to \($here)/\(.).\nFormat: "'
    printf session/tool-results/text | hook mcp__ci__log {} "$notice + \"Plain text\"" | satisfies 'contains("FAILED")'
    printf session/tool-results/blocks | hook mcp__ci__log {} "$notice + \"JSON array with schema: [{type: string, text: string}]\"" |
        satisfies '(.[0].text | contains("FAILED")) and .[1].text == "next: 2"'
    printf secret | stays mcp__ci__log {} "$notice"
    printf session/tool-results/../../secret | stays mcp__ci__log {} "$notice"
}

@test "file reads, other tools, images and what is no event get no answer" {
    hook Bash '{command: "jq . jobs.json"}' '{stdout: .}' -n 100 <jobs.json | satisfies '.stdout | contains("left out")'
    stays Bash '{command: "cat jobs.json"}' '{stdout: .}' -n 100 <jobs.json
    stays mcp__github__get_file_contents {} . -n 100 <jobs.json
    stays Read {} '{stdout: .}' -n 100 <jobs.json
    stays Bash {} '{stdout: ., isImage: true}' -n 100 <jobs.json
    for input in 'no event' '[]' ''; do
        given "$input" toon-fit --hook claude
        gives ''
    done
}

@test "a result that cannot be saved stays" {
    ./suite 900 0 2>&1 | stays Bash {} '{stdout: .}' -n 100 --save suite/below 2>errors
    grep -q 'cannot save.*stays' errors
}

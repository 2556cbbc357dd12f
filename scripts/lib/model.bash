# Asking the user's model. Needs common.bash and jq.
# shellcheck disable=SC2034 # the model_ variables are for the script

model_time_limit=${FACT_TIMEOUT:-120}

model_system_prompt='Follow the instructions in the message, and reply only in the format that it asks for.'
model_mcp_options=(--strict-mcp-config)

# --bare would be shorter, but it also switches off the subscription login. The first two settings
# hold for a command that wraps claude too: inside its own hooks it may refuse to start, and an
# @path in the content would attach that file.
run_model() {
    unset CLAUDECODE
    export CLAUDE_CODE_DISABLE_ATTACHMENTS=1
    [ -z "${FACT_MODEL_CMD:-}" ] || run_user_command "$FACT_MODEL_CMD"
    export CLAUDE_CODE_DISABLE_CLAUDE_MDS=1 CLAUDE_CODE_DISABLE_AUTO_MEMORY=1
    export MAX_THINKING_TOKENS=0 CLAUDE_CODE_DISABLE_THINKING=1 DISABLE_PROMPT_CACHING=1
    unset CLAUDE_CODE_EFFORT_LEVEL # it would win over the option
    exec claude --model haiku --effort low --print --output-format json --tools '' \
        "${model_mcp_options[@]}" --settings '{"disableAllHooks":true}' \
        --no-session-persistence --system-prompt "$model_system_prompt"
}

# run_user_command SETTING: becomes the program of that path, or else that shell command.
run_user_command() {
    [[ $1 == */* && -f $1 && -x $1 ]] && exec "$1"
    exec "$BASH" -c "$1"
}

stop_process_groups() {
    local leader
    for leader in "$@"; do
        kill -KILL -- "-$leader" || kill -KILL "$leader"
        wait "$leader"
    done
} 2>/dev/null

# run_model_in_time PROMPT REPLY: timeout(1) is not everywhere. Job control gives the model a
# process group, so that what it starts is stopped with it.
run_model_in_time() {
    local model watchdog waited status=0
    set -m
    run_model <"$1" >"$2" 2>"$2.stderr" &
    model=$!
    {
        # If the script is killed outright, this must not outlast the model and hit a stranger.
        for ((waited = 0; waited < model_time_limit; waited++)); do
            sleep 1
            kill -0 "$model" || exit
        done
        : >"$2.late"
        kill -KILL -- "-$model" || kill -KILL "$model"
    } </dev/null >/dev/null 2>&1 &
    watchdog=$!
    set +m
    exit_on_signals "stop_process_groups $watchdog $model"
    wait "$model" || status=$?
    stop_process_groups "$watchdog" || :
    exit_on_signals
    return "$status"
} 2>/dev/null

# Three lines (stop reason, usage, failure) and then the reply; nothing if it is no envelope.
# With claude's verbose setting the envelope is the last of several messages. A finished reply
# gets a final newline, without which its last row could pass for a cut one.
# shellcheck disable=SC2016 # jq's variables
unwrap_envelope='
    def number: if type == "number" then . else null end;
    def one_line: tostring | gsub("[[:cntrl:]]+"; " ") | .[:300];
    [inputs] | last | if type == "array" then last else . end | objects
    | select(.type == "result" or has("is_error") or (.result | type) == "string")
    | (.usage | objects // {}) as $usage
    | (.stop_reason // "" | one_line) + "\n"
    + ({ input_tokens: ($usage.input_tokens | number),
         output_tokens: ($usage.output_tokens | number),
         cache_creation_input_tokens: ($usage.cache_creation_input_tokens | number),
         cache_read_input_tokens: ($usage.cache_read_input_tokens | number),
         cost_usd: (.total_cost_usd | number) } | tojson) + "\n"
    + (if .is_error == true or (.result | type) != "string"
       then "the model failed: \([.result, .errors[0]?, .subtype, "no reason given"]
           | map(select(. != null and . != ""))[0] | one_line)"
       elif .stop_reason == "refusal" then "the model refused"
       else "" end) + "\n"
    + (.result | strings // "")
    + (if .stop_reason == "end_turn" and (.result | strings // "" | test("[^\\n]\\z")) then "\n" else "" end)'

# ask_model PROMPT REPLY: sends the file PROMPT, and leaves the model's text in the file REPLY,
# taken out of claude's JSON envelope if it came in one. Also writes files named REPLY.*. Sets:
#   model_failure      the reason, when it returns 1
#   model_stop_reason  such as end_turn or max_tokens; empty when unknown
#   model_usage        a JSON object: the tokens and cost_usd, where known
ask_model() {
    local status=0 complaint=''
    model_failure='' model_stop_reason='' model_usage='{}'
    need_count FACT_TIMEOUT "$model_time_limit"
    [ ! -e "$2.late" ] || rm -f -- "$2.late"
    run_model_in_time "$1" "$2" || status=$?
    # Where MCP is managed, its servers cannot be left out, but their tools can.
    if [ "$status" -ne 0 ] && [ -z "${FACT_MODEL_CMD:-}" ] &&
        grep -qiE -e 'strict-mcp-config|(enterprise|managed)[ -]MCP' -- "$2.stderr" "$2"; then
        model_mcp_options=(--disallowedTools 'mcp__*') status=0
        run_model_in_time "$1" "$2" || status=$?
    fi
    if grep -q -e '"result"' -e '"is_error"' <"$2" &&
        jq -nj "$unwrap_envelope" <"$2" >"$2.unwrapped" 2>/dev/null && [ -s "$2.unwrapped" ]; then
        { read -r model_stop_reason && read -r model_usage && read -r model_failure && cat; } \
            <"$2.unwrapped" >"$2" || model_failure='cannot keep the reply'
    fi
    if [ "$status" -ne 0 ] && [ -e "$2.late" ]; then
        model_failure="the model gave no answer in $model_time_limit seconds (FACT_TIMEOUT)"
    elif [ "$status" -eq 127 ] && [ -z "${FACT_MODEL_CMD:-}" ]; then
        model_failure='cannot find claude: install it, or set FACT_MODEL_CMD'
    elif [ "$status" -ne 0 ] && [ -z "$model_failure" ]; then
        complaint=$(cat -- "$2.stderr" "$2" | grep -a -m 1 '[^[:space:]]') || :
        model_failure="the model's command exited with status $status${complaint:+: ${complaint:0:300}}"
    fi
    [ -z "$model_failure" ]
}

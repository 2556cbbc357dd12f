#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016,SC2030,SC2031 # bats sets the results; inner shells expand

load helpers

header='facts[N|]{title|summary|source|tags|relevance_score}:'
one='{"title":"One","summary":"First.","source":"review","tags":["a"],"relevance_score":0.9}'
two='{"title":"Two","summary":"Has ,] and {\" in it.","source":"review","tags":[],"relevance_score":0.8}'

setup() {
    common_setup
    export STAND_IN_RECORD=$PWD/asked
    log=$HOME/.local/state/toon-tools/extractions.jsonl
}

extract() {
    run --separate-stderr fact-extract.sh "$@"
}

# replying LINE...: extracts into a new store, with these lines as the model's reply.
replying() {
    rm -rf kb
    printf '%s\n' "$@" >reply
    STAND_IN_REPLY=reply extract text review test kb
}

# stores TITLES: the last run succeeded, and printed exactly what the store holds.
stores() {
    [[ $status -eq 0 && $(jq -r 'map(.title) | join(";")' <<<"$output") == "$1" ]] || show_result || return
    if [ -e kb ]; then same "$(jq -c . <<<"$output")" "$(jq -sc . kb/entries.jsonl)"; else [ "$output" = '[]' ]; fi
}

logged() {
    tail -n 1 "$log" | jq -c "$1"
}

quoted_content() {
    awk '/^=====+$/ && (!edge || $0 == edge) { edge = $0; inside = !inside; next } inside' asked.prompt
}

is_gone() {
    [[ $(ps -o stat= -p "$1") != [!Z]* ]]
}

no_work_folder() {
    prints_nothing ls "$TMPDIR"
}

@test "an extraction into a new directory stores, prints, logs and cleans up" {
    extract 'sample review text' review test kb
    stores 'Set a timeout on every call;Retry only idempotent calls;Log the request id'
    [ -z "$stderr" ]
    [[ $(<kb/timeline.txt) == *' | review | test (3 facts, score: 0.82)' ]]
    [ "$(logged '[.version, .outcome, .reader, .scores, .usage.input_tokens, .reply]')" = \
        '[1,"read","toon",[0.9,0.85,0.7],400,null]' ]
    [ "$(logged '.milliseconds | . >= 0 and . < 600000')" = true ]
    [ "$(find "${log%/*}" -perm 700 -o -perm 600 | wc -l)" -eq 2 ]
    no_work_folder
    extract 'the same again' review test kb
    gives '[]'
}

@test "claude is called without tools, MCP servers, hooks or history" {
    extract text review test kb
    [ "$status" -eq 0 ]
    [[ $(paste -s -d ' ' asked.arguments) == '--model haiku --effort low --print --output-format json --tools  --strict-mcp-config --settings {"disableAllHooks":true} --no-session-persistence --system-prompt '?* ]]
}

@test "the call adds nothing to the prompt, and works in a hook and under managed MCP" {
    echo private >notes.txt
    CLAUDECODE=1 CLAUDE_CODE_EFFORT_LEVEL=max STAND_IN_MANAGED_MCP=1 extract 'see @notes.txt' review test kb
    [ "$status" -eq 0 ]
    [ "$(logged '[.outcome, .usage.cache_creation_input_tokens, .usage.output_tokens < 1000]')" = '["read",0,true]' ]
    grep -qxF 'mcp__*' asked.arguments
    run ! grep -q private asked.prompt
    FACT_MODEL_CMD=claude extract text review test kb
    [ "$status" -eq 0 ]
    [ "$(logged '.usage.cache_creation_input_tokens')" -gt 7000 ]
}

@test "credentials reach neither the model, the log, the spool nor the store" {
    secret=ghp_$(printf 'aB3%.0s' {1..12})
    printf '%s\n' "$header" "  Leak|Used $secret here.|review|a|0.9" "  Lost|$secret|review|a|x" >reply
    FACT_ORIGIN=https://me:$secret@host/x STAND_IN_REPLY=reply extract "key $secret" review "$secret" kb
    [ "$status" -eq 0 ]
    [ "$(jq -c '[.summary, .origin]' kb/entries.jsonl)" = '["Used [redacted] here.","https://me:[redacted]@host/x"]' ]
    FACT_MODEL_CMD="echo $secret; exit 1" extract "other $secret" review test kb
    [ "$status" -eq 0 ]
    FACT_MODEL_CMD='cat >>prompts' FACT_MAX_CHARS=20 extract "key $secret" review test kb
    [ "$status" -eq 0 ]
    run -1 grep -r aB3aB3 kb asked.prompt prompts "$HOME"
    FACT_REDACT=0 extract "key $secret" review test kb
    [ "$status" -eq 0 ]
    [ "$(quoted_content)" = "key $secret" ]
}

@test "FACT_SKIP_SEEN asks once about a content, for each store" {
    extract text review test kb
    export FACT_SKIP_SEEN=1 FACT_MODEL_CMD='echo >>calls; echo "[]"'
    for store in kb other other; do extract text review test $store; done
    gives '[]'
    extract 'new text' review test kb
    [ "$status" -eq 0 ]
    [ "$(wc -l <calls)" -eq 2 ]
}

@test "--retry asks again where the call failed, until it is answered" {
    for text in $'first\n"text"' second second; do
        FACT_ORIGIN=c0ffee STAND_IN_ERROR=down extract "$text" commit locks kb
        [ "$status" -eq 0 ]
    done
    [ "$(find "${log%/*}/retry" -type f -perm 600 | wc -l)" -eq 2 ]
    STAND_IN_ERROR=down extract --retry --strict
    [[ $status -eq 1 && $output == '[]' ]]
    cd "$HOME" && extract --retry && cd - >/dev/null
    [[ $(jq length <<<"$output") -eq 3 && $(jq -r .origin kb/entries.jsonl | uniq) == c0ffee ]]
    grep -q 'commit | locks' kb/timeline.txt
    STAND_IN_ERROR=down extract --retry --strict
    gives '[]'
}

@test "content whose reply was unread, or whose facts could not be stored, waits for --retry" {
    FACT_MODEL_CMD='echo Sorry.' extract unread review test kb
    [ "$status" -eq 0 ]
    mkdir -p other/entries.jsonl && extract unstored review test other && rmdir other/entries.jsonl
    STAND_IN_STOP_REASON=refusal extract refused review test third
    [ "$status" -eq 0 ]
    extract --retry
    [ "$status" -eq 0 ]
    [[ $(jq length <<<"$output") -eq 6 && -s kb/entries.jsonl && -s other/entries.jsonl && ! -e third ]]
    prints_nothing ls "${log%/*}/retry"
}

@test "content that waits for --retry is asked about again, even with FACT_SKIP_SEEN" {
    export FACT_SKIP_SEEN=1
    STAND_IN_ERROR=down extract text review test kb
    [ "$status" -eq 0 ]
    extract text review test kb
    [ "$status" -eq 0 ]
    satisfies 'length == 3' <<<"$output"
    prints_nothing ls "${log%/*}/retry"
}

@test "a run that was killed does not count as having seen its content" {
    FACT_SKIP_SEEN=1 FACT_MODEL_CMD='echo $$ >child; exec sleep 60' fact-extract.sh text review test kb 3>&- &
    eventually test -s child
    kill -KILL $! "$(<child)"
    wait $! || :
    FACT_SKIP_SEEN=1 extract text review test kb
    [ "$status" -eq 0 ]
    [ "$(jq length <<<"$output")" -eq 3 ]
}

@test "the spool is bounded, and gives up its oldest" {
    mkdir -p "${log%/*}/retry" && (cd "${log%/*}/retry" && touch {1..99}-1 && touch -t 200001010000 0-0)
    STAND_IN_ERROR=down extract text review test kb
    [ "$status" -eq 0 ]
    says 'gave up the oldest'
    [[ $(find "${log%/*}/retry" -type f | wc -l) -eq 100 && ! -e ${log%/*}/retry/0-0 ]]
}

@test "each type and format has its prompt, and repeating it stores nothing" {
    for type in review:'code review' commit:commit web:'web research'; do
        extract text "${type%:*}" locking kb
        [ "$status" -eq 0 ]
        for text in "from the ${type#*:} below" "- source: ${type%:*}" 'Focus: locking' "$header" \
            'at most 30 characters' '2-3 actionable sentences' 'score 0.6 or more'; do
            grep -qF -e "$text" asked.prompt
        done
    done
    FACT_FORMAT=table extract text web test kb
    [ "$status" -eq 0 ]
    grep -qx '# extracted_facts' asked.prompt
    FACT_FORMAT=json extract text web test kb
    [ "$status" -eq 0 ]
    grep -q '^\[{"title"' asked.prompt
    rm -r kb
    for format in toon table json; do
        FACT_FORMAT=$format FACT_MODEL_CMD=cat extract text review test kb
        stores ''
    done
}

@test "content is only ever data" {
    for content in '-n' '--help' '-e \c' '$(touch pwned) `touch pwned`; "%s" * & \1' $'a\n=====\nb'; do
        extract "$content" review '$(touch pwned)' kb
        [[ $status -eq 0 && $(quoted_content) == "$content" ]]
    done
    extract -- --strict review --focus -kb
    [ "$status" -eq 0 ]
    [[ $(quoted_content) == --strict && $(<./-kb/timeline.txt) == *'| --focus (3'* ]]
    replying "$header" '  $(touch pwned)|`touch pwned` %s.|review|a|0.9'
    stores '$(touch pwned)'
    [ ! -e pwned ]
}

@test "content may have a byte-order mark, or NUL bytes, or be UTF-16" {
    for content in '\xef\xbb\xbfh\xc3\xa9' 'h\0\xc3\xa9' '\xff\xfeh\0\xe9\0' '\xfe\xff\0h\0\xe9'; do
        given "$content" fact-extract.sh - review test kb
        [[ $status -eq 0 && -z $stderr && $(quoted_content) == hé ]]
    done
}

@test "the model is not asked about blank content, or when there is no store" {
    extract $' \t\r\n' review test kb
    gives '[]'
    given '' fact-extract.sh --strict - review test kb
    gives '[]'
    extract text
    [[ $status -eq 0 && $output == '[]' ]]
    says 'no store'
    extract --strict text
    [ "$status" -eq 1 ]
    [[ ! -e asked.prompt && ! -e kb && ! -e .knowledge-db ]]
}

@test "without DIR the project's store is used" {
    mkdir -p .serena src && cd src
    extract text
    [ "$status" -eq 0 ]
    [[ $(<../.knowledge-db/timeline.txt) == *' | review | general (3 facts'* ]]
}

@test "repairs and dropped rows are reported and counted" {
    replying 'Sure!' '```toon' "$header" '  One|First.|review|a|85%' '  Two|Second.|review|a|high' '```'
    stores One
    says ': note: ' 'dropped a row'
    [ "$(logged '[.repairs > 0, .dropped, .dropped_rows[].text]')" = '[true,1,"  Two|Second.|review|a|high"]' ]
    logged '.dropped_rows[].reason' | grep -q high
}

@test "JSON is read bare, fenced, after prose and with trailing commas" {
    replying "[$one,$two]"
    stores 'One;Two'
    [[ -z $stderr && $(logged '[.reader, .repairs]') == '["json",0]' ]]
    replying 'A stray " and [ and {:' '```json' "[$one," "${two%\}},}," ']' '```' 'Or [] if [none].'
    stores 'One;Two'
    [ "$(jq -r '.[1].summary' <<<"$output")" = 'Has ,] and {" in it.' ]
    replying $'\xef\xbb\xbf'"Here: [$one,]"$'\r'
    stores One
    replying "[$one] is all." '[] would be too little.'
    stores One
    replying "$one" "$two"
    stores 'One;Two'
    replying "[$one]" 'Correction:' "[$two]"
    stores Two
}

@test "the old envelope lends its score, and its facts keep their fields" {
    replying '{"should_store":true,"relevance_score":"0.7","facts":[' \
        '{"title":"A","summary":"S.","type":"gotcha","key_concepts":["k"],"problem_solved":"P"},' \
        '{"title":"B","summary":"S.","tags":["t"],"key_concepts":["k"],"relevance_score":"95%"}]}'
    stores 'A;B'
    [ "$(jq -c 'map([.relevance_score, .tags, .key_concepts, .type, .problem_solved])' <<<"$output")" = \
        '[[0.7,["k"],["k"],"gotcha","P"],[0.95,["t"],["k"],null,null]]' ]
    replying "{\"should_store\":false,\"facts\":[$one]}"
    stores ''
    [ "$(logged .outcome)" = '"read"' ]
}

@test "JSON that is cut anywhere gives its closed facts and no other" {
    for whole in "[$one,$two]" "{\"relevance_score\":0.7,\"facts\":[$one,$two]}"; do
        after_one=${whole%%"$one"*}$one
        for ((length = 3; length < ${#whole} - 2; length += 7)); do
            printf %s "${whole:0:length}" >reply
            read_back=$({ toon-decode --reply --partial --json reply || [ $? -eq 1 ]; } |
                jq -c -f "$ROOT/scripts/lib/json-facts.jq" | jq -c '.[]?.title')
            if ((length < ${#after_one})); then [ -z "$read_back" ]; else [ "$read_back" = '"One"' ]; fi
        done
    done
    replying '```json' "[$one, ${two:0:30}"
    stores One
    says 'dropped the rest'
}

@test "a table that is set aside, and a JSON fact that fails, count as dropped" {
    local table='facts[1|]{title|summary|source|tags|relevance_score}:'
    replying "$table" '  One|S.|web|a|0.9' 'And:' "$table" '  Two|S.|web|a|0.9'
    stores Two
    [[ $(logged .dropped) == 1 && $(logged '.dropped_rows[].text') == *'One|S.'* ]]
    replying "[$one, {\"title\": \"No score\", \"summary\": \"S.\"}]"
    stores One
    [ "$(logged '[.reader, .dropped, (.dropped_rows[].text | fromjson.title)]')" = '["json",1,"No score"]' ]
}

@test "one malformed JSON fact costs no other" {
    replying "[$one," '{"title":"Bad","summary":"Say "hi" now.","relevance_score":1},' "$two]"
    stores 'One;Two'
    says 'dropped record 2'
}

@test "a long reply keeps its characters" {
    summary=$(jq -nr '"é日" * 5000')
    replying '```' "[{\"title\":\"Long\",\"summary\":\"$summary\",\"relevance_score\":1}]" '```'
    [ "$status" -eq 0 ]
    [ "$(jq -r .summary kb/entries.jsonl)" = "$summary" ]
}

@test "an unreadable reply is logged, gives [] and fails only with --strict" {
    for text in 'I cannot help with that [].' 'API Error: 529 {"type":"error"}' '[{"title":"No more"}]' \
        '{"error":{"title":"Busy"}}' "$header"$'\n'"  Cut|Send: [$one] to"; do
        replying "$text"
        stores ''
        says 'cannot read the reply' 'above 1%'
        same "$(logged '[.outcome, .reply]')" "$(jq -c -Rs '["unread", .]' reply)"
    done
    STAND_IN_REPLY=reply extract --strict text review test kb
    [[ $status -eq 1 && $output == '[]' ]]
}

@test "a blank reply and an empty table are read, and hold no facts" {
    for text in '' "${header/N/0}" '[]' $'```json\n[]\n```'; do
        replying "$text"
        stores ''
        [ "$(logged .outcome)" = '"read"' ]
    done
}

@test "after max_tokens the last row is not stored, however whole it looks" {
    export STAND_IN_STOP_REASON=max_tokens
    replying "${header/N/2}" '  One|First.|review|a|0.9' '  Two|Second.|review|a|0.8'
    stores One
    says 'max_tokens cut it off'
    [ "$(logged '[.dropped, (.dropped_rows[].text | fromjson.title)]')" = '[1,"Two"]' ]
    replying "${header/N/3}" '  One|First.|review|a|0.9' '  Two|Sec'
    stores One
    replying "${header/N/1}" '  One|First.|review|a|0.9'
    stores ''
    [ "$(logged '[.outcome, .stop_reason]')" = '["unread","max_tokens"]' ]
    for last in '     | and the |  |  |' 'more | and' '     |'; do
        replying '# extracted_facts' 'One  | First. | review | a | 0.9' 'Two  | Second | review | a | 0.8' "$last"
        stores One
    done
    replying "[$one,$two,{"
    stores 'One;Two'
}

@test "a finished reply keeps its last row, even with too high a count and no final newline" {
    printf '%s\n%s' "${header/N/3}" '  One|First.|review|a|0.9' >reply
    STAND_IN_REPLY=reply extract text review test kb
    stores One
}

@test "a failed model call is logged, and its output is never read as facts" {
    STAND_IN_ERROR="[$one]" extract text review test kb
    stores ''
    says 'the model failed: [{'
    STAND_IN_STOP_REASON=refusal extract text review test kb
    stores ''
    says 'the model refused'
    FACT_MODEL_CMD="echo '[$one]'; echo 'no credit' >&2; exit 4" extract text review test kb --strict
    [[ $status -eq 1 && $output == '[]' && ! -e kb ]]
    [ "$(logged '[.outcome, .reason]')" = $'["model_failed","the model\'s command exited with status 4: no credit"]' ]
}

@test "FACT_MODEL_CMD is a shell command or a path, and may print an envelope" {
    printf '#!/bin/sh\necho %s\n' "'[$one]'" >'my model' && chmod +x 'my model'
    FACT_MODEL_CMD='./my model' extract text review test kb
    stores One
    rm -r kb
    FACT_MODEL_CMD='claude | jq "[{ type: \"system\" }, .]"' extract text review test kb
    [ "$status" -eq 0 ]
    [ "$(jq length <<<"$output")" -eq 3 ]
}

@test "a model that hangs is stopped, with all that it started" {
    FACT_TIMEOUT=1 FACT_MODEL_CMD='sleep 60 & echo $! >child; wait' extract text review test kb
    stores ''
    [ "$stderr" = 'fact-extract.sh: the model gave no answer in 1 seconds (FACT_TIMEOUT)' ]
    eventually is_gone "$(<child)"
}

@test "a signal stops the model too" {
    FACT_MODEL_CMD='echo $$ >child; exec sleep 60' fact-extract.sh text review test kb &
    eventually test -s child
    kill -TERM $!
    wait $! || [ $? -eq 143 ]
    eventually is_gone "$(<child)"
    no_work_folder
}

@test "a model that runs the hook does not start another extraction" {
    FACT_MODEL_CMD='echo >>calls; [ "$(wc -l <calls)" -gt 2 ] || fact-extract.sh inner review test kb' \
        extract text review test kb
    [ "$(wc -l <calls)" -eq 1 ]
}

@test "a store that cannot be written always fails, and the log keeps the reply" {
    mkdir -p kb/entries.jsonl
    extract text review test kb
    fails 3 'cannot write the store'
    [ "$(logged '[.outcome, (.reply | length > 0)]')" = '["store_failed",true]' ]
}

@test "a log that cannot be written is only a warning" {
    : >file
    FACT_LOG_DIR=file/log extract text review test kb
    [[ $status -eq 0 && $(wc -l <kb/entries.jsonl) -eq 3 ]]
    says 'cannot write the log'
}

@test "odd labels and paths are text in the log, also on a shell without a clock" {
    odd=$'a "b" \\c & %s\té'
    echo 'unset EPOCHREALTIME' >older-bash
    BASH_ENV=older-bash FACT_MODEL_CMD='sleep 0.2; claude' extract text review "$odd" 'k"\b'
    [ "$status" -eq 0 ]
    [ "$(jq -r '.focus, .store' "$log")" = "$odd"$'\n'"$PWD"'/k"\b' ]
    [ "$(logged '.milliseconds | . >= 200 and . < 600000')" = true ]
}

@test "the log is bounded, and a torn line in it swallows nothing" {
    export FACT_LOG_MAX_BYTES=1500 XDG_STATE_HOME=$PWD/state
    for i in {1..8}; do extract text review "run$i" kb; done
    [ "$(cat state/toon-tools/* | wc -c)" -lt 4800 ]
    [[ $(jq -r .focus state/toon-tools/extractions{.1,}.jsonl | paste -s -d ' ' -) == run[2-6]*'run7 run8' ]]
    printf '{"torn' >state/toon-tools/extractions.jsonl
    extract text review last kb
    [ "$status" -eq 0 ]
    [ "$(tail -n 1 state/toon-tools/extractions.jsonl | jq -r .focus)" = last ]
}

@test "FACT_ON_STORE runs only after new facts, and cannot spoil the output" {
    export FACT_ON_STORE='jq length >>seen; wc -l <"$FACT_STORE_DIR/entries.jsonl" >>seen; echo noise; exit 5'
    extract text review test kb
    [[ $status -eq 0 && $(jq length <<<"$output") -eq 3 ]]
    says noise 'FACT_ON_STORE exited with status 5'
    [ "$(logged .on_store_status)" = 5 ]
    extract text review test kb
    gives '[]'
    [ "$(tr -d ' \n' <seen)" = 33 ]
}

@test "--background returns before the model, holding none of the caller's descriptors" {
    export FACT_MODEL_CMD='until [ -e go ]; do sleep 0.05; done; claude' FACT_TIMEOUT=20
    prints_nothing bash -c 'echo piped | fact-extract.sh --background - review test kb 2>&1 5>&1 42>&1'
    [ ! -e kb ]
    touch go
    eventually no_work_folder
    [[ $(wc -l <kb/entries.jsonl) -eq 3 && $(quoted_content) == piped ]]
}

@test "50 at once, some of them killed, lose and double no acknowledged fact" {
    export FACT_MODEL_CMD='printf "%s\n" "$HEADER" "  Shared|S.|review|a|1" "  Own $N|S.|review|a|1"' HEADER=$header
    export FACT_TIMEOUT=30
    scripts=()
    for i in {1..50}; do
        N=$i fact-extract.sh text review test kb >"out$i" 2>/dev/null 3>&- &
        scripts[i]=$!
    done
    for i in {5..50..5}; do
        sleep "0.0$((RANDOM % 10))" # varies the moment of the kill
        kill -KILL "${scripts[i]}" 2>/dev/null || :
    done
    for i in {1..50}; do
        if wait "${scripts[i]}"; then
            jq -r '.[].id' "out$i" >>acknowledged
            grep -q "\"Own $i\"" kb/entries.jsonl
        else
            [ $((i % 5)) -eq 0 ]
        fi
    done
    jq -r .id kb/entries.jsonl | sort >stored
    sort acknowledged | prints_nothing comm -23 - stored
    jq -r .title kb/entries.jsonl | sort | prints_nothing uniq -d
    [ "$(jq -c .version "$log" | wc -l)" -ge 40 ]
}

@test "installed, through a link and without toon-count, it still stores" {
    mkdir -p 'my prefix'/{bin,share/toon-tools} hooks
    cp "$BIN"/{toon-decode,fact-store} "$ROOT/scripts/fact-extract.sh" 'my prefix/bin'
    cp "$ROOT"/scripts/lib/* 'my prefix/share/toon-tools'
    ln -s '../my prefix/bin/fact-extract.sh' hooks/old.sh
    ln -s "$(command -v jq)" hooks/jq
    TOON_BIN='' PATH=$ROOT/tests/stand-ins:$PWD/hooks:/usr/bin:/bin run --separate-stderr hooks/old.sh text review test kb
    [[ $status -eq 0 && -z $stderr && $(wc -l <kb/entries.jsonl) -eq 3 && $(logged .tokens) == null ]]
}

@test "the log holds real token counts" {
    needs toon-count
    replying "$header" '  One|First.|review|a|0.9'
    [ "$status" -eq 0 ]
    [ "$(logged '[.tokens[]]')" = \
        "[$(toon-count <reply),$(jq . <<<"[$one]" | toon-count),$(toon-count <<<"[$one]")]" ]
}

@test "usage and settings are checked before the model is asked" {
    extract
    fails 2 'CONTENT is needed'
    extract a b c d e
    fails 2 'put CONTENT in quotes'
    extract text poem
    fails 2 "TYPE is review, commit or web, not 'poem'"
    for setting in FACT_FORMAT FACT_MIN_SCORE FACT_MAX_CHARS FACT_MAX_CALLS FACT_TIMEOUT FACT_LOG_MAX_BYTES; do
        run --separate-stderr env "$setting=x[1]" fact-extract.sh text review test kb
        fails 2 "$setting"
    done
    [ ! -e asked.prompt ]
    extract --version
    gives "fact-extract.sh $(toon-decode --version | cut -d ' ' -f 2-)"
    extract -h
    [[ $status -eq 0 && $output == *Examples:* ]]
}

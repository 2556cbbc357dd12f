#!/usr/bin/env bash
# Asks a model for the lessons in a text, and stores them. fact-extract.sh(1) is the manual.
set -u

self=$0
while [ -L "$self" ]; do
    link=$(readlink -- "$self")
    [[ $link == /* ]] && self=$link || self=$(dirname -- "$self")/$link
done
here=$(CDPATH='' cd -P -- "$(dirname -- "$self")" && pwd)
[ -f "$here/lib/common.bash" ] && lib=$here/lib || lib=$here/../share/toon-tools
# shellcheck source=scripts/lib/common.bash
. "$lib/common.bash" || exit 3
# shellcheck source=scripts/lib/model.bash
. "$lib/model.bash"
# shellcheck source=scripts/lib/fact-prompt.bash
. "$lib/fact-prompt.bash"
# shellcheck source=scripts/lib/fact-log.bash
. "$lib/fact-log.bash"
# shellcheck source=scripts/lib/fact-reply.bash
. "$lib/fact-reply.bash"
# shellcheck source=scripts/lib/fact-memory.bash
. "$lib/fact-memory.bash"

help() {
    show_help <<'END'
usage: fact-extract.sh [OPTION]... CONTENT|- [TYPE] [FOCUS] [DIR]
Ask a model for the lessons in CONTENT (- is standard input), append them to the store for DIR,
and print the new ones as a JSON array. TYPE is review (default), commit or web.

      --strict      exit 1 if the model fails, its reply cannot be read, or there is no store
      --background  return at once, and print nothing
      --retry       with no CONTENT: ask again wherever the model's call failed
      --            what follows is no option
  -h, --help        show this help
  -V, --version     show the version

Settings, from the environment:
  FACT_MODEL_CMD  takes the prompt on stdin and prints the reply (default: claude, with haiku)
  FACT_FORMAT     what to ask for: toon (default), table or json
  FACT_MIN_SCORE  keep facts that score this or more (default 0.6)
  FACT_MAX_CHARS  cut CONTENT at this many characters (default 24000)
  FACT_ORIGIN     where CONTENT came from, such as a commit; stored with each fact
  FACT_REDACT     0 to send and store credentials as they are
  FACT_SKIP_SEEN  1 not to ask about content that the store has already had
  FACT_TIMEOUT    seconds to wait for the model (default 120)
  FACT_ON_STORE   a command to run after new facts are stored
  FACT_LOG_DIR    where the log for fact-report.sh goes (default ~/.local/state/toon-tools)

Examples:
  fact-extract.sh "$(cat review.md)" review security
  git show HEAD | fact-extract.sh --background - commit
END
}

# Only these exact words are options, since content may start with a hyphen.
read_arguments() {
    local operands=()
    strict=0 background=0 retry=0
    [ $# -ne 1 ] || case $1 in
    -h | --help) help ;;
    -V | --version) show_version ;;
    esac
    while [ $# -gt 0 ]; do
        case $1 in
        --strict) strict=1 ;;
        --background) background=1 ;;
        --) shift && break ;;
        *) operands+=("$1") ;;
        esac
        shift
    done
    if [[ $# -eq 0 && ${#operands[@]} -eq 1 && ${operands[0]} == --retry ]]; then
        retry=1
        return
    fi
    set -- ${operands[@]+"${operands[@]}"} ${1+"$@"}
    [ $# -ge 1 ] || usage_error 'CONTENT is needed, or - for standard input'
    [ $# -le 4 ] || usage_error 'too many arguments: put CONTENT in quotes'
    content=$1 type=${2:-review} focus=${3:-general} directory=${4:-}
    [[ $type =~ ^(review|commit|web)$ ]] ||
        usage_error "TYPE is review, commit or web, not '${type:0:60}'"
}

read_settings() {
    format=${FACT_FORMAT:-toon} max_characters=${FACT_MAX_CHARS:-24000} skip_seen=${FACT_SKIP_SEEN:-0}
    [[ $skip_seen == [01] ]] || usage_error "FACT_SKIP_SEEN is 0 or 1, not '$skip_seen'"
    [[ $format =~ ^(toon|table|json)$ ]] ||
        usage_error "FACT_FORMAT is toon, table or json, not '$format'"
    need_count FACT_MAX_CHARS "$max_characters"
    need_count FACT_TIMEOUT "$model_time_limit"
    need_count FACT_LOG_MAX_BYTES "$log_max_bytes"
}

redact() {
    "$storer" --redact
}

# All of standard input is read, so that its writer meets no closed pipe. Credentials go before the
# cut, which could leave half of one unrecognised.
take_content() {
    local most_bytes=$((4 * max_characters + 65536))
    if [ "$content" = - ]; then cat; else printf %s "$content"; fi >"$work/content" ||
        die 3 'cannot read the content'
    as_utf8 "$work/content" 2>/dev/null | LC_ALL=C tr -d '\000' 2>/dev/null |
        head -c "$most_bytes" >"$work/start"
    redact <"$work/start" >"$work/clean" || exit
    content=$(first_characters "$max_characters" <"$work/clean" 2>/dev/null)
    [ "$content" = "$(<"$work/clean")" ] && [ "$(wc -c <"$work/start")" -lt "$most_bytes" ] ||
        cut_from_bytes=$(($(wc -c <"$work/content")))
    focus=$(printf %s "$focus" | redact) || exit
    [ -z "${FACT_ORIGIN:-}" ] || FACT_ORIGIN=$(printf %s "$FACT_ORIGIN" | redact) || exit
}

give_nothing() {
    echo '[]' || exit 3
    exit "$1"
}

# Sets outcome, and the reason for any outcome but "read".
extract() {
    local status=0
    if ! FACT_EXTRACTING=1 ask_model "$work/prompt" "$work/reply"; then
        outcome=model_failed reason=$model_failure
    elif ! { read_as_table || read_as_json; }; then
        outcome=unread reason="cannot read the reply: $reason"
    else
        "$storer" --type="$type" --focus="$focus" -- "$store" <"$work/facts" >"$work/stored" \
            2>>"$work/notes" || status=$?
        cat "$work/notes" >&2
        if [ "$status" -eq 0 ]; then
            outcome='read'
        else
            outcome=store_failed reason=$(grep -av '^  ' "$work/notes" | tail -n 1)
        fi
    fi
}

# count_in TOKENIZER: sets the tokens of the prompt, and the JSON object `counts` of the others.
count_in() {
    local reply pretty compact
    "$counter" -t "$1" prompt reply facts compact >counts &&
        { read -r prompt _ && read -r reply _ && read -r pretty _ && read -r compact _; } <counts &&
        printf -v counts '{"reply":%d,"pretty_json":%d,"compact_json":%d}' "$reply" "$pretty" "$compact"
}

# A build may lack toon-count, or Claude's vocabularies. Replies are not kept to be counted later.
count_tokens() {
    local counter encoder name prompt counts others=''
    find_command counter toon-count && find_command encoder toon-encode && cd "$work" &&
        "$encoder" facts | "$decoder" -c >compact || return
    for name in claude-3 claude-4.7; do
        ! count_in "$name" || others+=",\"$name\":{\"tokens\":$counts,\"prompt_tokens\":$prompt}"
    done
    count_in o200k_base &&
        printf '%s,"prompt_tokens":%d,"by_tokenizer":{%s}' "$counts" "$prompt" "${others#,}"
}

# Built without jq, since starting jq 1.6 would be a third of this script's time.
log_extraction() {
    local record='{"version":1' scores='' tokens=null line
    while IFS= read -r line; do
        [[ $line != '    "relevance_score": '* ]] || scores+=${line#*: }
    done <"$work/stored"
    [ "$outcome" != read ] || tokens=$(count_tokens) || tokens=null
    add_texts time "$(date +%Y-%m-%dT%H:%M:%S%z)" outcome "$outcome" type "$type" \
        focus "$focus" format "$format" store "$store" reader "$reader" \
        stop_reason "$model_stop_reason"
    record+=",\"repairs\":$repairs,\"dropped\":$dropped,\"scores\":[${scores%,}]"
    record+=",\"cut_from_bytes\":$cut_from_bytes,\"on_store_status\":$on_store_status"
    record+=",\"milliseconds\":$((ended - started)),\"tokens\":$tokens,\"usage\":$model_usage}"
    if [ "$outcome" = read ]; then
        printf '%s\n' "$record"
    else
        redact <"$work/reply" >"$work/clean"
        jq -c --arg reason "$reason" --rawfile reply "$work/clean" \
            '. + { reason: $reason[:1000], reply: $reply[:8000] }' <<<"$record"
    fi >"$work/record" && append_to_log "$work/record"
}

warn_of_unread_rate() {
    local unread replies
    unread=$(print_log | grep -ac '"outcome":"unread"')
    replies=$(print_log | grep -acE '"outcome":"(read|unread|store_failed)"')
    [ $((unread * 100)) -le "$replies" ] ||
        say "warning: $unread of $replies replies were unread, which is above 1%; see fact-report.sh"
}

after_storing() {
    [ -n "${FACT_ON_STORE:-}" ] && [ -s "$work/stored" ] && [ "$(<"$work/stored")" != '[]' ] || return 0
    (FACT_STORE_DIR=$store run_user_command "$FACT_ON_STORE") <"$work/stored" >&2
    on_store_status=$?
    [ "$on_store_status" -eq 0 ] || say "warning: FACT_ON_STORE exited with status $on_store_status"
}

remember_outcome() {
    if [ "$outcome" = model_failed ] && [ "$model_stop_reason" != refusal ]; then
        add_to_spool || say "warning: cannot keep the content for --retry in $spool"
    elif [ "$outcome" != store_failed ]; then
        remove_from_spool
    fi
    [ "$outcome" != read ] || mark_seen || say "warning: cannot write $store/seen.txt"
}

# Prints what it stored, and sets outcome. Returns the exit status that this calls for.
extract_once() {
    local status=0 reason='' reader='' found_format='' repairs=0 dropped=0 on_store_status=null
    local started ended file
    for file in stored notes report; do : >"$work/$file"; done
    print_prompt "$content" "$type" "$focus" "$format" "${FACT_MIN_SCORE:-0.6}" >"$work/prompt" || exit 3
    read_clock started
    extract
    read_clock ended
    [ -z "$reason" ] || reason=$(printf %s "$reason" | redact 2>/dev/null)
    remember_outcome
    [ "$outcome" != store_failed ] || status=3
    cat "$work/stored" || status=3
    after_storing
    log_extraction 2>/dev/null || say "warning: cannot write the log $log_file"
    [ "$outcome" = model_failed ] || [ "$outcome" = unread ] || return "$status"
    say "$reason"
    [ "$outcome" != unread ] || warn_of_unread_rate
    echo '[]' || return 3
    return "$strict"
}

# A model that is still down is not asked a hundred times. What failed again moves to the end.
retry_all() {
    local name status=0 latest failures=0
    : >"$work/all"
    for name in $(list_spool); do
        [ "$failures" -lt 3 ] || break
        take_from_spool "$name" || continue
        extract_once >>"$work/all"
        latest=$?
        status=$((latest > status ? latest : status))
        [ "$outcome" = model_failed ] && failures=$((failures + 1)) || failures=0
    done
    jq -s 'add // []' <"$work/all" || return 3
    return "$status"
}

run() {
    if [ "$retry" -eq 1 ]; then retry_all; else extract_once; fi
    exit
}

# The job gets a process group of its own, so that it outlives a caller's group that is killed.
run_in_background() {
    local descriptor
    trap - EXIT
    set -m
    (
        set +m
        for descriptor in 3 4 5 6 7 8 9 /dev/fd/*; do
            descriptor=${descriptor##*/}
            [[ $descriptor == [0-2] || $descriptor == *[!0-9]* ]] || eval "exec $descriptor>&-"
        done
        remove_work_folder_at_exit
        run
    ) </dev/null >/dev/null 2>&1 &
    exit 0
}

find_store() {
    store=$("$storer" --locate -- "$directory") || case $? in
    1) give_nothing "$strict" ;;
    2) exit 2 ;;
    *) exit 3 ;;
    esac
    [[ $store == /* ]] || store=$PWD/${store#./}
    store=${store%/.}
}

decoder='' storer='' outcome='' cut_from_bytes=null
read_arguments ${1+"$@"}
read_settings
need_jq
need_command decoder toon-decode
need_command storer fact-store
make_work_folder
[ "$retry" -eq 1 ] || take_content
# A model that runs the user's hooks would otherwise start one extraction after another.
[ -z "${FACT_EXTRACTING:-}" ] || give_nothing 0
if [ "$retry" -eq 0 ]; then
    [[ $content == *[![:space:]]* ]] || give_nothing 0
    find_store
    [ "$skip_seen" -eq 0 ] || ! was_seen || give_nothing 0
    [ "$cut_from_bytes" = null ] ||
        say "warning: cut the content of $cut_from_bytes bytes at $max_characters characters (FACT_MAX_CHARS)"
fi
[ "$background" -eq 0 ] || run_in_background
run

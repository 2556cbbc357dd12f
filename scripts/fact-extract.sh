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
# shellcheck source=scripts/lib/fact-content.bash
. "$lib/fact-content.bash"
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
      --retry       with no CONTENT: ask again wherever a call failed or its reply was unread
      --            what follows is no option
  -h, --help        show this help
  -V, --version     show the version

Settings, from the environment:
  FACT_MODEL_CMD  takes the prompt on stdin and prints the reply (default: claude, with haiku)
  FACT_FORMAT     what to ask for: toon (default), table or json
  FACT_MIN_SCORE  keep facts that score this or more (default 0.6)
  FACT_MAX_CHARS  send longer CONTENT in parts (default 24000)
  FACT_MAX_CALLS  at most this many parts; CONTENT is then fitted to them (default 4)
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
    max_calls=${FACT_MAX_CALLS:-4}
    [[ $skip_seen == [01] ]] || usage_error "FACT_SKIP_SEEN is 0 or 1, not '$skip_seen'"
    [[ $format =~ ^(toon|table|json)$ ]] ||
        usage_error "FACT_FORMAT is toon, table or json, not '$format'"
    need_count FACT_MAX_CHARS "$max_characters"
    need_count FACT_MAX_CALLS "$max_calls"
    need_count FACT_TIMEOUT "$model_time_limit"
    need_count FACT_LOG_MAX_BYTES "$log_max_bytes"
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
        outcome=unread reason="cannot read the reply: $(why_unread)"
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

# A build may lack toon-count, or Claude's vocabularies. Replies are not kept to be counted later.
count_tokens() (
    counter='' encoder=''
    find_command counter toon-count && find_command encoder toon-encode && cd "$work" &&
        "$encoder" facts | "$decoder" -c >compact || exit
    for name in o200k_base claude-3 claude-4.7; do
        "$counter" --json -t "$name" prompt reply facts compact
    done
)

log_extraction() {
    : >"$work/kept"
    if [ "$outcome" = read ]; then
        count_tokens >"$work/counts"
    else
        redact <"$work/reply" >"$work/kept"
    fi
    redact <"$work/dropped" >"$work/dropped.clean" &&
        jq -nc -f "$lib/fact-record.jq" --arg time "$(date +%Y-%m-%dT%H:%M:%S%z)" \
            --arg outcome "$outcome" --arg type "$type" --arg focus "$focus" --arg format "$format" \
            --arg store "$store" --arg reader "$reader" --arg reason "$reason" \
            --arg stop_reason "$model_stop_reason" --argjson usage "$model_usage" \
            --argjson part "$part" --argjson parts "$parts" --argjson cut_from_bytes "$cut_from_bytes" \
            --argjson on_store_status "$on_store_status" --argjson milliseconds $((ended - started)) \
            --slurpfile stored "$work/stored" --slurpfile reports "$work/reports" \
            --slurpfile counts "$work/counts" --rawfile reply "$work/kept" \
            --rawfile dropped "$work/dropped.clean" >"$work/record" &&
        append_to_log "$work/record"
}

warn_of_unread_rate() {
    local rate
    rate=$(print_log | jq -nRr '
        [inputs | [try fromjson catch empty][0] | objects | .outcome | select(. != "model_failed")]
        | (map(select(. == "unread")) | length) as $unread
        | select($unread * 100 > length) | "\($unread) of \(length)"')
    [ -z "$rate" ] || say "warning: $rate replies were unread, which is above 1%; see fact-report.sh"
}

after_storing() {
    [ -n "${FACT_ON_STORE:-}" ] && [ -s "$work/stored" ] && [ "$(<"$work/stored")" != '[]' ] || return 0
    (FACT_STORE_DIR=$store run_user_command "$FACT_ON_STORE") <"$work/stored" >&2
    on_store_status=$?
    [ "$on_store_status" -eq 0 ] || say "warning: FACT_ON_STORE exited with status $on_store_status"
}

# A refusal would only come again. Anything else that failed waits for --retry.
remember_outcome() {
    if [ "$outcome" = read ] || [ "$model_stop_reason" = refusal ]; then
        remove_from_spool
        [ "$outcome" = read ] || all_kept=0
    elif ! add_to_spool; then
        all_kept=0
        say "warning: cannot keep the content for --retry in $spool"
    fi
}

# Asks about `content`, adds what it stored to $work/all, sets outcome, and raises exit_status.
extract_once() {
    local reason='' reader='' on_store_status=null started ended file which=''
    for file in stored notes reports counts dropped; do : >"$work/$file"; done
    [ "$parts" -eq 1 ] || which="part $part of $parts of "
    print_prompt "$content" "$type" "$focus" "$format" "${FACT_MIN_SCORE:-0.6}" "$which" \
        >"$work/prompt" || exit 3
    read_clock started
    extract
    read_clock ended
    [ -z "$reason" ] || reason=$(printf %s "$reason" | redact 2>/dev/null)
    remember_outcome
    [ "$outcome" != store_failed ] || exit_status=3
    cat "$work/stored" >>"$work/all" || exit_status=3
    after_storing
    log_extraction 2>/dev/null || say "warning: cannot write the log $log_file"
    cut_from_bytes=null calls=$((calls + 1))
    [ "$outcome" = model_failed ] || [ "$outcome" = unread ] || return 0
    say "$reason"
    [ "$outcome" != unread ] || warn_of_unread_rate
    echo '[]' >>"$work/all"
    exit_status=$((exit_status > strict ? exit_status : strict))
}

remember_content() {
    [ "$all_kept" -eq 0 ] || mark_seen || say "warning: cannot write $store/seen.txt"
}

# Of content that the store has had, only the parts that wait for --retry are asked about.
extract_parts() {
    for ((part = 1; part <= parts; part++)); do
        content=$(<"$work/part.$part")
        [[ $content == *[![:space:]]* ]] || continue
        if [ "$seen" -eq 0 ] || is_in_spool; then extract_once; fi
    done
    [ "$calls" -eq 0 ] || remember_content
    drop_claim
}

# A model that is still down is not asked a hundred times. What failed again moves to the end.
retry_all() {
    local name failures=0
    for name in $(list_spool); do
        [ "$failures" -lt 3 ] || break
        take_from_spool "$name" || continue
        all_kept=1
        extract_once
        remember_content
        [ "$outcome" = read ] && failures=0 || failures=$((failures + 1))
    done
}

run() {
    local exit_status=0 calls=0 all_kept=1
    : >"$work/all"
    if [ "$retry" -eq 1 ]; then retry_all; else extract_parts; fi
    if [ "$calls" -eq 1 ]; then cat; else jq -s 'add // []'; fi <"$work/all" || exit 3
    exit "$exit_status"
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
    claim_for $!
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

decoder='' storer='' outcome='' cut_from_bytes=null part=1 parts=1 seen=0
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
    LC_ALL=C grep -aq '[^[:space:]]' "$work/clean" || give_nothing 0
    find_store
    sum_content
    if [ "$skip_seen" -eq 1 ]; then
        if was_seen; then seen=1; else leave_out_seen_changes; fi
    fi
    [ "$seen" -eq 0 ] || [ -n "$(list_spool)" ] || give_nothing 0
    make_parts
fi
[ "$background" -eq 0 ] || run_in_background
claim_for $$
run

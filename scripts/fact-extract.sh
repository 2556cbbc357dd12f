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

help() {
    show_help <<'END'
usage: fact-extract.sh [OPTION]... CONTENT|- [TYPE] [FOCUS] [DIR]
Ask a model for the lessons in CONTENT (- is standard input), append them to the store for DIR,
and print the new ones as a JSON array. TYPE is review (default), commit or web.

      --strict      exit 1 if the model fails, its reply cannot be read, or there is no store
      --background  return at once, and print nothing
      --            what follows is no option
  -h, --help        show this help
  -V, --version     show the version

Settings, from the environment:
  FACT_MODEL_CMD  takes the prompt on stdin and prints the reply (default: claude, with haiku)
  FACT_FORMAT     what to ask for: toon (default), table or json
  FACT_MIN_SCORE  keep facts that score this or more (default 0.6)
  FACT_MAX_CHARS  cut CONTENT at this many characters (default 3000)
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
    strict=0 background=0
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
    set -- ${operands[@]+"${operands[@]}"} ${1+"$@"}
    [ $# -ge 1 ] || usage_error 'CONTENT is needed, or - for standard input'
    [ $# -le 4 ] || usage_error 'too many arguments: put CONTENT in quotes'
    content=$1 type=${2:-review} focus=${3:-general} directory=${4:-}
    [[ $type =~ ^(review|commit|web)$ ]] ||
        usage_error "TYPE is review, commit or web, not '${type:0:60}'"
}

read_settings() {
    format=${FACT_FORMAT:-toon} max_characters=${FACT_MAX_CHARS:-3000}
    [[ $format =~ ^(toon|table|json)$ ]] ||
        usage_error "FACT_FORMAT is toon, table or json, not '$format'"
    need_count FACT_MAX_CHARS "$max_characters"
    need_count FACT_TIMEOUT "$model_time_limit"
    need_count FACT_LOG_MAX_BYTES "$log_max_bytes"
}

# All of standard input is read, so that its writer meets no closed pipe.
take_content() {
    if [ "$content" = - ]; then cat; else printf %s "$content"; fi >"$work/content" ||
        die 3 'cannot read the content'
    content=$(as_utf8 "$work/content" 2>/dev/null | first_characters "$max_characters" 2>/dev/null)
}

give_nothing() {
    echo '[]' || exit 3
    exit "$1"
}

# decode OPTION...: toon-decode, whose report then adds to the counts of repairs and drops.
decode() {
    local status=0 report='' counts='"format":"?([a-z]+)"?,.*"dropped":([0-9]+),"repairs":([0-9]+),"c'
    "$decoder" --report "$work/report" "$@" 2>>"$work/notes" || status=$?
    IFS= read -r -n 200 report <"$work/report"
    [[ ${report%%\"notes\"*} =~ $counts ]] || return 3
    found_format=${BASH_REMATCH[1]}
    dropped=$((dropped + BASH_REMATCH[2])) repairs=$((repairs + BASH_REMATCH[3]))
    return "$status"
}

# A row may span lines, so the cut one is whichever changes when the last line of text goes.
drop_cut_row() {
    LC_ALL=C awk '{ lines[NR] = $0 } /[^ \t\r|]/ { last = NR }
        END { for (i = 1; i < last; i++) print lines[i] }' <"$work/reply" |
        "$decoder" --facts >"$work/shorter" 2>/dev/null
    jq --slurpfile shorter "$work/shorter" '. - (. - ($shorter[0] // []))' \
        <"$work/facts" >"$work/whole" || return
    if [ "$(wc -l <"$work/facts")" -ne "$(wc -l <"$work/whole")" ]; then
        say 'warning: dropped a row: max_tokens cut it off' 2>>"$work/notes"
        dropped=$((dropped + 1))
    fi
    mv "$work/whole" "$work/facts"
    [ "$(<"$work/facts")" != '[]' ]
}

read_as_table() {
    if ! decode --facts <"$work/reply" >"$work/facts"; then
        [ "$found_format" = json ] || reason=$(jq -r '.notes[-1].message' <"$work/report")
        return 1
    fi
    if [ "$model_stop_reason" = max_tokens ] && ! drop_cut_row; then
        reason='max_tokens cut it off before a whole fact'
        return 1
    fi
    reader=toon
}

# toon-decode finds and mends the JSON, jq picks its facts, and toon-decode checks each of them.
read_as_json() {
    local table_repairs=$repairs table_dropped=$dropped
    repairs=0 dropped=0
    : >"$work/notes"
    if decode --reply --json <"$work/reply" >"$work/json" && [ "$found_format" = json ] &&
        jq -e -f "$lib/json-facts.jq" <"$work/json" >"$work/picked" &&
        decode --facts --json <"$work/picked" >"$work/facts"; then
        reader=json
        return
    fi
    [ -z "$reason" ] || repairs=$table_repairs dropped=$table_dropped
    reason=${reason:-its JSON holds no fact}
    return 1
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

# toon-count is left out of a build that has no vocabularies.
count_tokens() {
    local counter encoder
    find_command counter toon-count && find_command encoder toon-encode && cd "$work" &&
        "$encoder" facts | "$decoder" -c >compact && "$counter" reply facts compact >counts &&
        { read -r reply _ && read -r pretty _ && read -r compact _; } <counts &&
        printf '{"reply":%d,"pretty_json":%d,"compact_json":%d}' "$reply" "$pretty" "$compact"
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
    record+=",\"milliseconds\":$((ended - started)),\"tokens\":$tokens,\"usage\":$model_usage}"
    if [ "$outcome" = read ]; then
        printf '%s\n' "$record"
    else
        jq -c --arg reason "$reason" --rawfile reply "$work/reply" \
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
    [ -n "${FACT_ON_STORE:-}" ] && [ "$(<"$work/stored")" != '[]' ] || return 0
    (FACT_STORE_DIR=$store run_user_command "$FACT_ON_STORE") <"$work/stored" >&2 ||
        say "warning: FACT_ON_STORE exited with status $?"
}

run() {
    local status=0 outcome='' reason='' reader='' found_format='' repairs=0 dropped=0
    local started ended file
    for file in stored notes report; do : >"$work/$file"; done
    read_clock started
    extract
    read_clock ended
    log_extraction 2>/dev/null || say "warning: cannot write the log $log_file"
    [ "$outcome" != store_failed ] || status=3
    if [ "$outcome" = model_failed ] || [ "$outcome" = unread ]; then
        say "$reason"
        [ "$outcome" != unread ] || warn_of_unread_rate
        give_nothing "$strict"
    fi
    [ -s "$work/stored" ] || exit "$status"
    cat "$work/stored" || status=3
    after_storing
    exit "$status"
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

decoder='' storer=''
read_arguments ${1+"$@"}
read_settings
need_jq
need_command decoder toon-decode
need_command storer fact-store
make_work_folder
take_content
[[ $content == *[![:space:]]* ]] || give_nothing 0
# A model that runs the user's hooks would otherwise start one extraction after another.
[ -z "${FACT_EXTRACTING:-}" ] || give_nothing 0
store=$("$storer" --locate -- "$directory") || case $? in
1) give_nothing "$strict" ;;
2) exit 2 ;;
*) exit 3 ;;
esac
[[ $store == /* ]] || store=$PWD/${store#./}
store=${store%/.}
print_prompt "$content" "$type" "$focus" "$format" "${FACT_MIN_SCORE:-0.6}" >"$work/prompt" || exit 3
[ "$background" -eq 0 ] || run_in_background
run

#!/usr/bin/env bash
# Reports on the extraction log. fact-report.sh(1) is the manual.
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
# shellcheck source=scripts/lib/fact-log.bash
. "$lib/fact-log.bash"

help() {
    show_help <<'END'
usage: fact-report.sh [OPTION]...
Show how fact-extract.sh is doing and what it saves, overall and by day, from the log in
FACT_LOG_DIR (default ~/.local/state/toon-tools).

      --json       the same for programs
      --check      exit 1 if calls fail, replies are unread, rows are lost or FACT_ON_STORE fails
      --price USD  what a million output tokens cost (default 5)
  -t, --tokenizer T  o200k_base (default), claude-3, claude-4.7, or a model
  -h, --help       show this help
  -V, --version    show the version

Examples:
  fact-report.sh --json | jq .overall.parse_success_percent
  fact-report.sh --check >/dev/null || echo 'fact extraction needs a look'
END
}

# One JSON object for each store that the log names.
check_stores() {
    local store census
    jq -nRj '[inputs | [try fromjson catch empty][0] | objects | .store | strings] | unique[] + "\u0000"' \
        <"$work/log" | while IFS= read -r -d '' store; do
        census=''
        [ ! -e "$store/entries.jsonl" ] ||
            census=$("$storer" --min-score 0 --check -- "$store" 2>/dev/null)
        jq -nc --arg path "$store" --argjson census "${census:-null}" \
            '{ path: $path, entries: $census.entries, damaged: $census.damaged }'
    done
}

json=false check=false price=5 storer='' counter='' tokenizer=${TOON_TOKENIZER:-o200k_base}
while [ $# -gt 0 ]; do
    case $1 in
    -h | --help) help ;;
    -V | --version) show_version ;;
    --json) json=true ;;
    --check) check=true ;;
    --price=*) price=${1#*=} ;;
    --price) shift && price=${1:-} ;;
    --tokenizer=*) tokenizer=${1#*=} ;;
    -t | --tokenizer) shift && tokenizer=${1:-} ;;
    -*) usage_error "unknown option $1" ;;
    *) usage_error "there is no operand, so '$1' is too much; FACT_LOG_DIR names the log's folder" ;;
    esac
    [[ $price =~ ^(0|[1-9][0-9]*)(\.[0-9]+)?$ ]] ||
        usage_error "--price takes an amount such as 2.50, not '$price'"
    shift
done

need_jq
need_command storer fact-store
if [ "$tokenizer" != o200k_base ]; then
    need_command counter toon-count
    tokenizer=$("$counter" --json -t "$tokenizer" </dev/null) || exit
    tokenizer=$(jq -r '.tokenizer | if startswith("claude") then . else "o200k_base" end' <<<"$tokenizer")
fi
make_work_folder
print_log >"$work/log" || die 3 "cannot read the log in $log_folder"
check_stores >"$work/stores" || exit 3
jq -nRr -f "$lib/fact-report.jq" --argjson json "$json" --argjson price "$price" \
    --arg tokenizer "$tokenizer" --slurpfile stores "$work/stores" <"$work/log" >"$work/report" ||
    die 3 'cannot make the report'
{ read -r skipped alerts && cat; } <"$work/report" || exit 3
[ "$skipped" -eq 0 ] || say "warning: skipped $skipped log lines that are damaged, or of a later version"
[ -z "$alerts" ] || say "warning: $alerts; see $log_file"
[ -z "$alerts" ] || ! $check

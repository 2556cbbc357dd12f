# From $work/reply to $work/facts. The readers set reader, repairs and dropped, or a reason.
# shellcheck disable=SC2154,SC2034 # those variables are the script's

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

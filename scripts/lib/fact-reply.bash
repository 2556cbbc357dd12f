# From $work/reply to $work/facts. A reader that succeeds sets `reader`, and leaves toon-decode's
# reports in $work/reports and the rows that were lost in $work/dropped.
# shellcheck disable=SC2154,SC2034 # those variables are the script's

# decode INPUT REPORT OPTION...: files are named within $work.
decode() {
    "$decoder" --partial --report "$work/$2" "${@:3}" <"$work/$1" 2>>"$work/notes"
}

# keep_report INPUT REPORT: with no notes, nothing was dropped.
keep_report() {
    cat "$work/$2" >>"$work/reports"
    [ ! -s "$work/notes" ] ||
        jq -r -f "$lib/fact-drops.jq" --rawfile text "$work/$1" <"$work/$2" >>"$work/dropped"
}

# A row may span lines, so the cut one is whichever changes when the last line of text goes.
drop_cut_row() {
    local why='dropped a row: max_tokens cut it off'
    LC_ALL=C awk '{ lines[NR] = $0 } /[^ \t\r|]/ { last = NR }
        END { for (i = 1; i < last; i++) print lines[i] }' <"$work/reply" |
        "$decoder" --facts --partial >"$work/shorter" 2>/dev/null
    jq -c --slurpfile shorter "$work/shorter" '. - ($shorter[0] // []) | .[]' <"$work/facts" >"$work/cut" &&
        jq -e --slurpfile cut "$work/cut" '. - $cut | select(length > 0)' <"$work/facts" >"$work/whole" &&
        [ -s "$work/whole" ] && mv "$work/whole" "$work/facts" || return
    [ -s "$work/cut" ] || return 0
    say "warning: $why" 2>>"$work/notes"
    jq -s '{ dropped: length }' <"$work/cut" >>"$work/reports"
    jq -r --arg why "$why" '"\($why)\n\(tojson)\n\u001e"' <"$work/cut" >>"$work/dropped"
}

read_as_table() {
    decode reply table.report --facts >"$work/facts" &&
        { [ "$model_stop_reason" != max_tokens ] || drop_cut_row; } || return
    reader=toon
    keep_report reply table.report || :
}

# toon-decode finds and mends the JSON, jq picks its facts, and toon-decode checks each of them.
read_as_json() {
    : >"$work/notes"
    decode reply json.report --reply --json >"$work/json" &&
        [ "$(jq -r .format <"$work/json.report")" = json ] &&
        jq -e -f "$lib/json-facts.jq" <"$work/json" >"$work/picked" &&
        decode picked picked.report --facts --json >"$work/facts" || return
    reader=json
    keep_report reply json.report
    keep_report picked picked.report || :
}

why_unread() {
    jq -r 'if .format == "json" then "its JSON holds no fact"
        elif .notes[-1].kind == "error" then .notes[-1].message
        else "max_tokens cut it off before a whole fact" end' <"$work/table.report"
}

# One line of the extraction log. fact-extract.sh gives the variables.

def occurrences($text): split("\n") | map(select(index($text))) | length;

# toon-count's lines are in the order of the files: the reply, pretty JSON and compact JSON.
def token_counts:
    [split("\n")[] | split(" ") | first(.[] | select(. != "")) | tonumber]
    | if length < 3 then null else { reply: .[0], pretty_json: .[1], compact_json: .[2] } end;

($stored[0] // []) as $stored
| {
    version: 1, $time, $outcome, $type, focus: $focus[:200], $format, $store,
    reader: (if $reader == "" then null else $reader end),
    repairs: ($notes | occurrences(": note: ")),
    dropped: ($notes | occurrences(": warning: dropped ")),
    facts_read: ($facts[0] // [] | length),
    scores: ($stored | map(.relevance_score)),
    milliseconds: ((now - ($started | tonumber)) * 1000 | floor),
    tokens: ($counts | token_counts),
    stop_reason: (if $stop_reason == "" then null else $stop_reason end),
    $usage
}
+ if $outcome == "read" then {} else { reason: $reason[:1000], reply: $reply[:8000] } end

# A line of the extraction log. $reports are toon-decode's, and $counts are toon-count's of the
# prompt, the reply, and its facts as pretty and as compact JSON.

def or_null: if . == "" then null else . end;

def tokens:
    .files | map(.tokens)
    | { tokens: { reply: .[1], pretty_json: .[2], compact_json: .[3] }, prompt_tokens: .[0] };

($counts | map({ key: .tokenizer, value: tokens }) | from_entries) as $counted
| { version: 1, $time, $outcome, $type, $focus, $format, $store,
    reader: ($reader | or_null), stop_reason: ($stop_reason | or_null),
    repairs: ($reports | map(.repairs) | add // 0), dropped: ($reports | map(.dropped) | add // 0),
    scores: [$stored[][].relevance_score], $part, $parts, $cut_from_bytes, $on_store_status,
    $milliseconds, tokens: null, $usage }
+ ($counted | if .o200k_base then .o200k_base + { by_tokenizer: del(.o200k_base) } else {} end)
+ if $outcome == "read" then {} else { reason: $reason[:1000], reply: $reply[:8000] } end
+ if $dropped == "" then {} else
    { dropped_rows: ($dropped | split("\n\u001e\n") | map(select(. != "") | split("\n")
        | { reason: .[0], text: (.[1:] | join("\n") | .[:8000]) })) } end

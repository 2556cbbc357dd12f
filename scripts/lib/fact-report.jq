# The figures of fact-report.sh, from the lines of the extraction log. $stores holds what
# fact-store --check said of each store, and $price is in USD for a million output tokens.

def count(condition): map(select(condition)) | length;
def total(field): map(field | numbers) | add // 0;
def rounded($places): if . == null then . else pow(10; $places) as $unit | . * $unit | round / $unit end;
def ratio($part; $whole): if $whole == 0 then null else $part / $whole end;
def percent($part; $whole): ratio(100 * $part; $whole) | rounded(1);

def figures:
    map(select(.outcome != "model_failed")) as $replies
    | ($replies | count(.outcome == "unread")) as $unread
    | ($replies | map(select(.outcome != "unread"))) as $read
    | map(.scores[]) as $scores
    | map(.tokens | objects) as $counted
    | ($counted | { reply: total(.reply), pretty_json: total(.pretty_json), compact_json: total(.compact_json) }) as $tokens
    | def against($json):
        ($json - $tokens.reply) as $saved
        | { reduction_percent: percent($saved; $json), tokens_saved: $saved,
            usd_saved: ($saved * $price / 1e6 | rounded(6)) };
    {
        extractions: length,
        model_failures: count(.outcome == "model_failed"),
        replies: ($replies | length),
        unread: $unread,
        parse_success_percent: percent($read | length; $replies | length),
        repair_percent: percent($read | count(.repairs + .dropped > 0); $replies | length),
        fallback_percent: percent($read | count(.reader == "json" and .format != "json"); $replies | length),
        facts_stored: ($scores | length),
        mean_score: (ratio($scores | total(.); $scores | length) | rounded(3)),
        mean_milliseconds: (ratio(total(.milliseconds); length) | rounded(0)),
        store_failures: count(.outcome == "store_failed"),
        counted_replies: ($counted | length),
        tokens: $tokens,
        against_pretty_json: against($tokens.pretty_json),
        against_compact_json: against($tokens.compact_json),
        usd_spent: (total(.usage.cost_usd) | rounded(6))
    };

def is_record: type == "object" and .version == 1 and (.time | type) == "string" and (.scores | type) == "array";

def report:
    [inputs | select(. != "") | [try fromjson catch empty][0]] as $lines
    | ($lines | map(select(is_record))) as $records
    | ($records | figures) as $overall
    | {
        healthy: ($overall.unread * 100 <= $overall.replies),
        usd_a_million_tokens: $price,
        overall: $overall,
        days: ($records | group_by(.time[:10]) | map({ day: .[0].time[:10] } + figures)),
        stores: $stores,
        skipped_log_lines: (($lines | length) - ($records | length))
    };

def fixed($places):
    if . == null then "-" else
        (fabs * pow(10; $places) | round | tostring) as $digits
        | ("0000000"[:[$places + 1 - ($digits | length), 0] | max] + $digits) as $padded
        | (if . < 0 then "-" else "" end) + $padded[:-$places] + "." + $padded[-$places:]
    end;
def as_percent: if . == null then "-" else fixed(1) + "%" end;
def blanks($width): [range($width - length) | " "] | add // "";
def line($name; $value): "  " + $name + ($name | blanks(23)) + $value;
def goal($least): if . == null then "" else "  (goal \($least)%: \(if . >= $least then "met" else "missed" end))" end;
def saving: "\(.tokens_saved) tokens, \(.usd_saved | fixed(4)) USD";

def overview:
    "Overall",
    line("extractions"; "\(.extractions), of which the model failed \(.model_failures)"),
    line("parse success"; .parse_success_percent | as_percent + goal(95)),
    line("repaired"; .repair_percent | as_percent),
    line("fallback to JSON"; .fallback_percent | as_percent),
    line("token reduction"; .against_pretty_json.reduction_percent | as_percent + " against pretty JSON" + goal(30)),
    line(""; .against_compact_json.reduction_percent | as_percent + " against compact JSON"),
    line("saved"; .against_pretty_json | saving + " against pretty JSON"),
    line(""; .against_compact_json | saving + " against compact JSON"),
    line("spent"; "\(.usd_spent | fixed(4)) USD, where the model reported it"),
    line("facts stored"; "\(.facts_stored), mean score \(.mean_score | fixed(2))"),
    line("time per extraction"; "\(.mean_milliseconds) ms"),
    line("failed store writes"; "\(.store_failures)");

def table_of_days:
    [["day", "runs", "parsed", "repaired", "fallback", "vs pretty", "vs compact", "saved", "USD", "facts", "score", "ms", "failed writes"],
     (.[] | [.day, .extractions,
        (.parse_success_percent, .repair_percent, .fallback_percent,
         .against_pretty_json.reduction_percent, .against_compact_json.reduction_percent | as_percent),
        (.against_pretty_json | .tokens_saved, (.usd_saved | fixed(4))),
        .facts_stored, (.mean_score | fixed(2)), .mean_milliseconds, .store_failures] | map(tostring))]
    | (transpose | map(map(length) | max)) as $widths
    | .[] | [range(length) as $i | "  " + (.[$i] | blanks($widths[$i]) + .)] | add;

def integrity:
    "  \(.path | gsub("[[:cntrl:]]"; "?")): "
    + if .entries == null then "no entries.jsonl to read"
      else "\(.entries) entries, \(if .damaged == 0 then "intact" else "\(.damaged) damaged" end)" end;

def dashboard:
    if .overall.extractions == 0 then "No extraction has been logged yet." else
        (.overall | overview), "", "By day", (.days | table_of_days),
        "", "Store integrity", (.stores[] | integrity), "",
        if .overall.counted_replies == 0 then "No tokens were counted: that needs toon-count, and a reply that was read."
        else "Tokens are o200k_base counts of \(.overall.counted_replies) replies, at \($price) USD a million." end
    end;

# The first line is for the script: whether the check passes, and the counts for its warnings.
report
| "\(.healthy) \(.overall.unread) \(.overall.replies) \(.skipped_log_lines)",
  if $json then . else dashboard end

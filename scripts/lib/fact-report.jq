# The figures of fact-report.sh, from the lines of the extraction log. $stores holds what
# fact-store --check said of each store, and $price is in USD for a million output tokens.

def count(condition): map(select(condition)) | length;
def total(field): map(field | numbers) | add // 0;
def rounded($places): if . == null then . else pow(10; $places) as $unit | . * $unit | round / $unit end;
def ratio($part; $whole): if $whole == 0 then null else $part / $whole end;
def percent($part; $whole): ratio(100 * $part; $whole) | rounded(1);

# As the model's command reported it, or else by our counts of the prompt and the reply.
def call_tokens:
    (.usage | objects // {}) as $usage
    | if $usage.input_tokens != null then
        { cached: ($usage | [.cache_creation_input_tokens, .cache_read_input_tokens] | total(.)),
          output: $usage.output_tokens }
        | .input = .cached + $usage.input_tokens
      elif .prompt_tokens != null then { input: .prompt_tokens, cached: 0, output: .tokens.reply }
      else empty end;

# What the same calls would have taken with a JSON reply is their tokens and the saving.
def whole_call:
    map(select(.outcome != "model_failed") | call_tokens + { saved: (.tokens | if . then .pretty_json - .reply else 0 end) })
    | { calls: length, input_tokens: total(.input), cached_tokens: total(.cached), output_tokens: total(.output) } as $sums
    | $sums + { reduction_percent: percent(total(.saved); $sums.input_tokens + $sums.output_tokens + total(.saved)) };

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
        replies_with_drops: ($read | count(.dropped > 0)),
        dropped_rows: ($read | total(.dropped)),
        on_store_failures: count(.on_store_status > 0),
        cut_contents: count(.cut_from_bytes > 0),
        whole_call: whole_call,
        counted_replies: ($counted | length),
        tokens: $tokens,
        against_pretty_json: against($tokens.pretty_json),
        against_compact_json: against($tokens.compact_json),
        usd_spent: (total(.usage.cost_usd) | rounded(6))
    };

def failing($outcome; $what):
    . as $records
    | map(select(.time[:10] == $records[-1].time[:10])) as $today
    | (map(select(.outcome != $outcome)) | last | .time) as $last_good
    | if length > 0 and 2 * ($today | count(.outcome == $outcome)) >= ($today | length) then
        "\($today | count(.outcome == $outcome)) of the last day's \($today | length) \($what) failed"
      elif length >= 3 and all(.[-3:][]; .outcome == $outcome and .time != $last_good) then
        "the last 3 \($what) failed"
      else empty end;

def alerts($overall):
    def above_1_percent($count; $what):
        select($count * 100 > $overall.replies) | "\($count) of \($overall.replies) replies \($what), which is above 1%";
    [above_1_percent($overall.unread; "were unread"),
     above_1_percent($overall.replies_with_drops; "lost a row"),
     above_1_percent($overall.on_store_failures; "had FACT_ON_STORE fail"),
     failing("model_failed"; "calls to the model"), failing("store_failed"; "writes to the store")];

def is_record: type == "object" and .version == 1 and (.time | type) == "string" and (.scores | type) == "array";

def in_tokenizer:
    if $tokenizer == "o200k_base" then . else . + { tokens: null, prompt_tokens: null } + .by_tokenizer[$tokenizer] end;

def report:
    [inputs | select(. != "") | [try fromjson catch empty][0]] as $lines
    | ($lines | map(select(is_record) | in_tokenizer)) as $records
    | ($records | figures) as $overall
    | ($records | alerts($overall)) as $alerts
    | {
        healthy: ($alerts == []),
        alerts: $alerts,
        tokenizer: $tokenizer,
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
    (.whole_call | select(.calls > 0)
     | line("tokens of a call"; "\(.input_tokens / .calls | round) in (\(.cached_tokens / .calls | round) cached), \(.output_tokens / .calls | round) out"),
       line("saved of a whole call"; .reduction_percent | as_percent + " against pretty JSON")),
    line("spent"; "\(.usd_spent | fixed(4)) USD, where the model reported it"),
    line("facts stored"; "\(.facts_stored), mean score \(.mean_score | fixed(2))"),
    line("time per extraction"; "\(.mean_milliseconds) ms"),
    (select(.dropped_rows > 0) | line("dropped rows"; "\(.dropped_rows)")),
    (select(.cut_contents > 0) | line("contents cut"; "\(.cut_contents)")),
    (select(.on_store_failures > 0) | line("FACT_ON_STORE failed"; "\(.on_store_failures)")),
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
        else "Tokens are \($tokenizer) counts of \(.overall.counted_replies) replies, at \($price) USD a million." end
    end;

# The first line is for the script: a count for its warning, and the alerts.
report
| "\(.skipped_log_lines) \(.alerts | join("; "))",
  if $json then . else dashboard end

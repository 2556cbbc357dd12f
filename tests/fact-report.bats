#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016 # bats sets the results; jq has variables

load helpers

setup() {
    common_setup
    export FACT_LOG_DIR=$PWD/log
    mkdir log
}

# record COUNT [CHANGES]: adds lines to the log, in the format that toon-facts(7) promises.
record() {
    jq -nc --argjson count "$1" 'range($count) | {
        version: 1, time: "2026-03-01T10:00:00+0000", outcome: "read", format: "toon", reader: "toon",
        store: "/nowhere", repairs: 0, dropped: 0, scores: [], milliseconds: 1000, tokens: null, usage: {}
    } + '"{ ${2:-} }" >>log/extractions.jsonl
}

report() {
    run --separate-stderr fact-report.sh "$@"
}

two_days() {
    record 2 'scores: [0.9, 0.6], tokens: { reply: 60, pretty_json: 100, compact_json: 50 }, usage: { cost_usd: 0.002 }'
    mv log/extractions.jsonl log/extractions.1.jsonl
    day='time: "2026-03-02T23:59:00-0800"'
    record 1 "$day, repairs: 2, scores: [1], milliseconds: 3400"
    record 1 "$day, reader: \"json\""
    record 1 "$day, reader: \"json\", format: \"json\", outcome: \"store_failed\""
    record 1 "$day, outcome: \"model_failed\""
}

@test "the dashboard" {
    two_days
    report --price 10
    gives 'Overall
  extractions            6, of which the model failed 1
  parse success          100.0%  (goal 95%: met)
  repaired               20.0%
  fallback to JSON       20.0%
  token reduction        40.0% against pretty JSON  (goal 30%: met)
                         -20.0% against compact JSON
  saved                  80 tokens, 0.0008 USD against pretty JSON
                         -20 tokens, -0.0002 USD against compact JSON
  spent                  0.0040 USD, where the model reported it
  facts stored           5, mean score 0.80
  time per extraction    1400 ms
  failed store writes    1

By day
         day  runs  parsed  repaired  fallback  vs pretty  vs compact  saved     USD  facts  score    ms  failed writes
  2026-03-01     2  100.0%      0.0%      0.0%      40.0%      -20.0%     80  0.0008      4   0.75  1000              0
  2026-03-02     4  100.0%     33.3%     33.3%          -           -      0  0.0000      1   1.00  1600              1

Store integrity
  /nowhere: no entries.jsonl to read

Tokens are o200k_base counts of 2 replies, at 10 USD a million.'
}

@test "--json has the same figures" {
    two_days
    [ "$(fact-report.sh --json | jq -c '[.healthy, .overall.against_pretty_json[], .days[].day, .days[1].repair_percent]')" = \
        '[true,40,80,0.0004,"2026-03-01","2026-03-02",33.3]' ]
}

@test "1% unread passes the check, and more warns and fails it" {
    record 99
    record 1 'outcome: "unread"'
    record 50 'outcome: "model_failed"'
    report --check
    [[ $status -eq 0 && -z $stderr ]]
    record 6 'outcome: "unread"'
    report
    [[ $status -eq 0 && $output == *'93.4%  (goal 95%: missed)'* ]]
    says '7 of 106 replies were unread'
    report --check --json
    [[ $status -eq 1 && $(jq .healthy <<<"$output") == false ]]
}

@test "the check fails on failing calls, lost rows and a failing FACT_ON_STORE" {
    for case in 'outcome: "model_failed"|calls to the model failed' 'dropped: 1|lost a row' \
        'on_store_status: 2|FACT_ON_STORE fail' 'outcome: "store_failed"|writes to the store failed'; do
        rm -f log/*
        record 20
        record 3 "time: \"2026-03-01T11:00:00+0000\", ${case%|*}"
        report --check
        [ "$status" -eq 1 ]
        says "${case#*|}"
    done
    rm log/* && record 1 'outcome: "model_failed"'
    run -1 fact-report.sh --check
}

@test "the saving is also shown against the whole call" {
    record 2 'tokens: { reply: 60, pretty_json: 160, compact_json: 50 },
        usage: { input_tokens: 40, cache_read_input_tokens: 800, output_tokens: 60 }'
    report
    [ "$status" -eq 0 ]
    [[ $output == *'840 in (800 cached), 60 out'*'saved of a whole call  10.0%'* ]]
}

@test "Claude's counts are used when they are asked for" {
    needs_claude_vocabularies
    printf 'facts[1|]{title|summary|relevance_score}:\n  Idempotent|Retries.|1\n' >reply
    STAND_IN_REPLY=reply fact-extract.sh text review test kb
    record 1 'tokens: { reply: 60, pretty_json: 100, compact_json: 50 }'
    [ "$(fact-report.sh --json -t claude-opus-4-7 | jq -r '"\(.tokenizer) \(.overall.tokens.reply)"')" = \
        "claude-4.7 $(toon-count -t claude-4.7 <reply)" ]
}

@test "a log of version 1 is read whole" {
    cp "$ROOT/tests/data/store-1/extractions.jsonl" log
    [ "$(fact-report.sh --json | jq -c '[.skipped_log_lines, .overall.replies, .overall.facts_stored]')" = '[0,2,3]' ]
}

@test "with no log there is nothing to report, and nothing wrong" {
    rmdir log
    report --check
    gives 'No extraction has been logged yet.'
    [ "$(fact-report.sh --json | jq -c '[.overall.parse_success_percent, .days]')" = '[null,[]]' ]
}

@test "damaged lines and later versions are skipped with a warning" {
    printf '{"torn' >log/extractions.1.jsonl
    record 1
    record 1 'version: 2'
    record 1 'scores: "none"'
    report --json
    [[ $status -eq 0 && $(jq .overall.extractions <<<"$output") -eq 1 ]]
    says 'skipped 3 log lines'
}

@test "it reads what fact-extract.sh logs, and checks each store" {
    fact-extract.sh text review test 'one kb'
    fact-extract.sh text review test ./two
    echo '{"torn' >>two/entries.jsonl
    report
    [ "$status" -eq 0 ]
    [[ $output == *"$PWD/one kb: 3 entries, intact"*"$PWD/two: 3 entries, 1 damaged"* ]]
    [[ $output == *'facts stored           6, mean score 0.82'* ]]
}

@test "usage" {
    report --price
    fails 2 '--price takes an amount'
    report --price=1,5
    fails 2 "not '1,5'"
    report --bogus
    fails 2 'unknown option --bogus'
    report kb
    fails 2 FACT_LOG_DIR
    report -V
    gives "fact-report.sh $(toon-decode --version | cut -d ' ' -f 2-)"
}

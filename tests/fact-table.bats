#!/usr/bin/env bats
# The fact table, through the three filters.
# shellcheck disable=SC2154,SC2016 # bats' run sets status, output and stderr; backticks are text

load helpers

HEAD='# extracted_facts\ntitle | summary | source | tags | relevance_score'

# fact TITLE SUMMARY [TAGS]
fact() {
    jq -nc --arg title "$1" --arg summary "$2" --argjson tags "${3:-[]}" \
        '{$title, $summary, source: "web", $tags, relevance_score: 0.5}'
}

@test "facts are written one a line, whole, from an array, lines, an object or a field" {
    local one json
    one=$(fact 'a|b' 'A summary that is well over forty columns wide.' '["x","y"]')
    for json in "$one" "[$one]" "{\"facts\":[$one]}"; do
        given "$json" toon-encode --facts
        gives "$HEAD\na\\\\|b | A summary that is well over forty columns wide. | web | x, y | 0.5"
    done
    given "$one\n$one\n" toon-encode --facts
    [ "$status" -eq 0 ]
    [ "${#lines[@]}" -eq 4 ]
    given '[]' toon-encode --facts
    gives "$HEAD"
}

@test "facts are normalised on the way" {
    given '{"relevance_score":1.0,"tags":" a,,b ","summary":" S ","title":"T","source":""}' \
        toon-encode --facts
    gives "$HEAD\nT | S | unknown | a, b | 1"
}

@test "--wrap aligns by display width and breaks only between words and tags" {
    given "$(fact '日本語の題 and a title that wraps' 'é 👩‍👩‍👧 🇯🇵 ❤️' '["alpha","beta gamma","delta"]')" \
        toon-encode --facts --wrap
    gives '# extracted_facts
title                          | summary                                  | source          | tags                 | relevance_score
日本語の題 and a title that    | é 👩‍👩‍👧 🇯🇵 ❤️                               | web             | alpha, beta gamma,   | 0.5
wraps                          |                                          |                 | delta                |'
}

@test "--truncate cuts between graphemes" {
    local accents
    accents=$(printf 'e\xCC\x81%.0s' {1..37})
    given "$(fact 一二三四五六七八九十一二三四五六 "${accents}eeee")" toon-encode --facts --truncate
    gives "$HEAD\n一二三四五六七八九十一二三... | $accents... | web |  | 0.5"
    given "$(fact 一二三四五六七八九十一二三四五 S)" toon-encode --facts --truncate
    gives "$HEAD\n一二三四五六七八九十一二三四五 | S | web |  | 0.5"
}

@test "awkward facts come back the same, wrapped or not" {
    {
        fact '"quoted"' "a\\|b \\ c\\\\ ends in \\" '["[x]"]'
        fact '# extracted_facts' '- two  spaces   stay where they are, however long the text gets' '["\"q\"","null"]'
        fact '1. **bold**' "https://example.com/$(printf 'x%.0s' {1..60}) | | after"
        fact 'users[2]{id,name,role}: form' 'One, two, three, four.'
        fact 'null' 'one two three four five six seven eight # nine ``` facts[1]{a}: --- ten'
    } >facts.jsonl
    toon-encode --facts facts.jsonl >plain.txt
    toon-encode --facts --wrap facts.jsonl >wrapped.txt
    toon-decode --facts -l plain.txt | cmp - facts.jsonl
    toon-decode --facts -l wrapped.txt | cmp - facts.jsonl
    run --separate-stderr toon-validate --facts plain.txt wrapped.txt
    gives ''
}

@test "the writer warns of what the table cannot carry" {
    run --separate-stderr toon-encode --facts < <(fact $'\xC2\xA0T' $'a\nb' '["x,y"]' | jq '.id = 7')
    [ "$status" -eq 0 ]
    [ "${lines[2]}" = $'\xC2\xA0T | a b | web | x,y | 0.5' ]
    says 'warning: fact 1: ' 'no-break space' 'line break' 'comma in a tag' 'such as id'
}

@test "a record that is not a fact is refused by number and reason" {
    local edit
    for edit in '7|it is not an object' 'del(.title)|title is missing' '.summary=1|summary is not text' \
        '.tags=[[]]|a tag is not text' '.relevance_score="1"|relevance_score is not a number'; do
        run --separate-stderr toon-encode --facts < <(fact T S | jq "., (${edit%|*})")
        fails 1 "record 2 is not a fact: ${edit#*|}"
    done
}

@test "options that do not go together are bad usage" {
    run --separate-stderr toon-encode --wrap
    fails 2 'need --facts'
    run --separate-stderr toon-encode --facts -d tab
    fails 2 '--facts does not go with'
}

@test "both kinds of continuation join the row above, and the names may be left out" {
    given '# extracted_facts\nA | one | | a | 0.5\nb | two | | b |\n   three\n  | four\n' \
        toon-decode --facts -c
    gives '[{"title":"A b","summary":"one two three four","source":"unknown","tags":["a","b"],"relevance_score":0.5}]'
}

@test "a dropped row takes its continuations, and a broken continuation takes its row" {
    given "$HEAD\nA | S. | web | | 1\nB | one | web | | high\nb | two | | |\n" toon-decode --facts --partial -l
    [ "$status" -eq 0 ]
    [ "$output" = '{"title":"A","summary":"S.","source":"web","tags":[],"relevance_score":1}' ]
    given "$HEAD\nA   | one | web | | 1\n    | tw" toon-decode --facts
    fails 1 ':3:1: warning: dropped a row: line 4 is broken'
    given 'title\tsummary\tsource\tscore\nA\tone\tweb\t1\n\ttwo\t\t\n' toon-decode --facts
    fails 1 ':2:1: warning: dropped a row: line 3 is broken'
}

@test "a Markdown table may have emphasis, an index and no outer pipes" {
    local expected='[{"title":"T","summary":"a|b `c|d`","source":"web","tags":["x"],"relevance_score":0.5}]' reply
    for reply in \
        '| # | **Title** | Summary | Source | Tags | Score |\n|:-|-|-|-|-|-:|\n| 1 | **T** | a\\|b `c|d` | `web` | `x` | 0.5 |\n' \
        'title | summary | source | tags | score\n--- | --- | --- | --- | ---\nT | a\\|b `c\\|d` | web | x | 0.5\nDone.\n'; do
        given "$reply" toon-decode --facts -c
        [ "$status" -eq 0 ]
        [ "$output" = "$expected" ] || show_result
    done
}

@test "toon-validate --facts reports each fault and mends nothing" {
    given "$HEAD\nA | S | web | a | 85%\nB | S | web | a | 2\nC | S | web | a | 1\n" toon-validate --facts
    fails 1 ':3:1: a fraction is not a plain number' ':4:1: not a fact: relevance_score'
    given "\`\`\`\n$HEAD\n" toon-validate --facts --json
    [[ $status -eq 1 && $output == *'"line":1,"column":1,"severity":"error"'* ]]
    given 'Sorry.' toon-validate --facts
    fails 1 'the reply holds no table'
    given 'Sorry.' toon-validate --facts -q
    [[ $status -eq 1 && -z $stderr ]]
    given '# extracted_facts\r\nA | S | web | a | 1\r\n' toon-validate --facts
    gives ''
}

#!/usr/bin/env bats
# Content that is too long for one call of fact-extract.sh.
# shellcheck disable=SC2154,SC2016,SC2030,SC2031 # bats sets the results; inner shells expand

load helpers

# The model keeps each prompt, and answers with a fact that has the call's number.
setup() {
    common_setup
    export FACT_MODEL_CMD='echo >>calls; n=$(($(wc -l <calls))); cat >prompt$n; [ $n != "${FAILING:-}" ] &&
        printf "%s\n" "facts[1|]{title|summary|source|tags|relevance_score}:" "  Fact $n|S.|commit|a|1"'
    log=$HOME/.local/state/toon-tools/extractions.jsonl
}

extract() {
    rm -f calls prompt*
    run --separate-stderr fact-extract.sh - commit test kb
    [ "$status" -eq 0 ]
}

part() {
    sed -n '/^=====$/,/^=====$/p' "prompt$1" | sed '1d;$d'
}

# file_diff NAME LINES
file_diff() {
    printf 'diff --git a/%s b/%s\n--- a/%s\n+++ b/%s\n@@ -0,0 +1,%d @@\n' "$1" "$1" "$1" "$1" "$2"
    seq -f "+line %g of $1" "$2"
}

@test "content that just fits is one call, and one character more makes two" {
    FACT_MAX_CHARS=4 extract <<<'abcé'
    [[ $(part 1) == abcé && ! -e prompt2 && $(<prompt1) != *'part 1'* ]]
    FACT_MAX_CHARS=4 extract <<<'abcdé'
    [[ -z $stderr && "$(part 1) $(part 2)" == 'abcd é' && $(<prompt2) == *'part 2 of 2 of the commit'* ]]
    [ "$(jq -sc 'map([.part, .parts, .cut_from_bytes])' "$log")" = '[[1,1,null],[1,2,null],[2,2,null]]' ]
}

@test "a diff is split between files, and the facts of all parts are one array" {
    { file_diff a 10 && file_diff b 50 && file_diff c 20 && file_diff d 20; } >content
    FACT_MAX_CHARS=800 extract <content
    [ "$(jq -c 'map(.title)' <<<"$output")" = '["Fact 1","Fact 2","Fact 3"]' ]
    same "$(part 1)" "$(file_diff a 10)"
    same "$(part 2)" "$(file_diff b 50)"
    for n in 1 2 3; do part $n; done | cmp - content
}

@test "prose is split between paragraphs, and a long file goes on under its name" {
    FACT_MAX_CHARS=20 extract < <(printf 'one\ntwo\n\nthree\nfour\nfive\n')
    [[ $(part 1) == $'one\ntwo' && $(part 2) == $'three\nfour\nfive' ]]
    FACT_MAX_CHARS=800 extract < <(file_diff long 60)
    [[ $(part 2) == $'diff --git a/long b/long\n+line '* && $(part 2 | wc -c) -le 801 ]]
}

@test "nothing is left out if tighter parts hold it all" {
    for name in a b c; do file_diff $name 30; done >content
    FACT_MAX_CALLS=2 FACT_MAX_CHARS=800 extract <content
    [[ -z $stderr && $(cat prompt1 prompt2 | grep -c '^+line') -eq 90 ]]
}

@test "one long line is split between characters, in any locale" {
    for locale in C C.UTF-8; do
        LC_ALL=$locale FACT_MAX_CHARS=1000 extract < <(jq -nr '"é日😀" * 900')
        same "$(part 1)$(part 2)$(part 3)" "$(jq -nr '"é日😀" * 900')"
        for n in 1 2 3; do part $n | satisfies -R 'length <= 1000 and (contains("\ufffd") | not)'; done
    done
}

@test "past the last call the content is fitted, and the model and the log are told" {
    needs toon-fit
    for n in {1..40}; do file_diff "file$n" 200; done >content
    FACT_MAX_CALLS=2 FACT_MAX_CHARS=6000 extract <content
    says "cut the content of $(($(wc -c <content))) bytes"
    [[ ! -e prompt3 && $(cat prompt*) == *'left out'*file40* ]]
    [[ $(part 1 | wc -c) -le 6001 && $(part 2 | wc -c) -le 6001 ]]
    [ "$(jq -s 'map(.cut_from_bytes) | add' "$log")" -eq "$(wc -c <content)" ]
}

@test "where nothing can be fitted, the last part counts what is missing" {
    FACT_MAX_CALLS=2 FACT_MAX_CHARS=5 extract < <(seq 10000 19999)
    [[ $(part 1) == 10000 && $(part 2) == $'10001\n[59988 more characters left out]' ]]
}

@test "only the part that failed is asked about again" {
    FAILING=2 FACT_MAX_CHARS=5 extract < <(printf '%s\n' one two three)
    [ "$(jq -c 'map(.title)' <<<"$output")" = '["Fact 1","Fact 3"]' ]
    fact-extract.sh --retry
    [[ $(part 4) == two && ! -e prompt5 ]]
}

#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016 # bats' run sets output and stderr; jq has its own variables

load helpers

setup() {
    common_setup
    needs toon-count
    printf 'The quick brown fox jumps over the lazy dog.' >fox
    printf 'hello' >hello
    echo '[{"id":1,"ok":true},{"id":2,"ok":false},{"id":3,"ok":true}]' >table.json
}

@test "standard input gives a bare number" {
    given 'hello world' toon-count
    gives 2
    given '' toon-count
    gives 0
}

@test "files are laid out as wc does" {
    given '' toon-count fox
    gives '10 fox'
    given 'hi' toon-count fox hello -
    gives '10 fox\n 1 hello\n 1 -\n12 total'
}

@test "-t chooses the encoding" {
    given 'नमस्ते, आप कैसे हैं?' toon-count -t cl100k_base
    gives 20
    given 'नमस्ते, आप कैसे हैं?' toon-count --tokenizer o200k_base
    gives 9
}

@test "--max fails only above the total, and still prints it" {
    given '' toon-count --max 10 fox
    gives '10 fox'
    given '' toon-count --max 10 fox hello
    [[ $status -eq 1 && $output == *'11 total' ]]
    says '11 tokens are more than the 10 allowed'
}

@test "630 tokens at 2 USD a million for 1,000 calls cost 1.26 USD" {
    given "$(printf ' a%.0s' $(seq 630))" toon-count --price 2 --calls 1000
    gives '630 1.26 USD'
    given '' toon-count --price 0.15 fox
    gives '10 0.0000015 USD fox'
}

@test "--json names each file" {
    given 'hi' toon-count --json --price 1 --calls 100000 fox -
    gives '{"tokenizer":"o200k_base","tokens":11,"cost_usd":1.10,"files":[{"file":"fox","tokens":10,"cost_usd":1.00},{"file":"-","tokens":1,"cost_usd":0.10}]}'
}

@test "invalid UTF-8 is refused with its place" {
    given 'ok\ncaf\xe9' toon-count
    fails 1 '<stdin>:2:4: invalid UTF-8'
}

@test "a file that cannot be read does not stop the others" {
    given '' toon-count missing fox
    [[ $status -eq 3 && $output == $'10 fox\n10 total' ]]
    says 'missing: cannot open'
}

@test "bad usage exits 2" {
    for usage in '-t gpt2' '--price -1' '--price 1,5' '--price nan' '--calls 5' '--max x' \
        '--compare --max 5'; do
        # shellcheck disable=SC2086
        given '' toon-count $usage
        fails 2
    done
}

@test "--compare counts what the other commands write" {
    expect() {
        "${@:2}" >form
        [ "$(jq -r --arg f "$1" '.forms[] | select(.form == $f) | "\(.bytes) \(.tokens)"' all)" = \
            "$(($(wc -c <form))) $(toon-count <form)" ]
    }
    toon-count --compare --json table.json >all
    expect json-pretty jq . table.json
    expect json jq -c . table.json
    expect toon toon-encode table.json
    expect toon-tab toon-encode -d tab table.json
    expect toon-pipe toon-encode -d pipe table.json
    expect packed toon-pack --format packed table.json
}

@test "--compare gives cost and saving against compact JSON" {
    toon-count --compare --json --price 2 --calls 500000 table.json |
        satisfies '.forms[1].tokens as $json | all(.forms[]; .cost_usd == .tokens and .saving_usd == $json - .tokens)'
    given '' toon-count --compare --price 2 table.json table.json
    [[ $status -eq 0 && $output == $'table.json:\nform'*'saving USD'*baseline*$'\n\ntable.json:'* ]]
}

@test "--compare reads TOON, JSON Lines and UTF-16 as the same data" {
    expected=$(toon-count --compare table.json)
    [ "$(toon-encode table.json | toon-count --compare)" = "$expected" ]
    [ "$(jq -c '.[]' table.json | toon-count --compare)" = "$expected" ]
    [ "$(iconv -t UTF-16 table.json | toon-count --compare)" = "$expected" ]
}

@test "--compare says when TOON loses" {
    given '[[1,2],[3,4],[5,6]]' toon-count --compare
    [[ $status -eq 0 && $output == *'Plain TOON loses here: it costs '*$'more than compact JSON.\nCheapest: compact JSON.' ]]
    given "$(jq -nc '[range(30) | {id: ., ok: true}]')" toon-count --compare
    [[ $status -eq 0 && $output != *loses* && $output == *'which saves'* && $output != *'#'* ]]
}

@test "--compare draws bars on a terminal" {
    script -qec true /dev/null || skip "needs util-linux's script"
    [[ $(NO_COLOR=1 script -qec 'toon-count --compare table.json' /dev/null) == *'%  ########################'* ]]
}

@test "--compare refuses what is not data" {
    given '{"a":}' toon-count --compare
    fails 1 '<stdin>:1:6'
    given 'two lines\nof prose' toon-count --compare
    fails 1 '<stdin>:'
    given ' \n' toon-count --compare
    fails 1 'empty'
    given '' toon-count --compare missing
    fails 3 missing
}

@test "a model's name or TOON_TOKENIZER picks the tokenizer, and a bare claude does not" {
    [ "$(TOON_TOKENIZER=gpt-4 toon-count --json </dev/null | jq -r .tokenizer)" = cl100k_base ]
    [ "$(TOON_TOKENIZER=wrong toon-count -t gpt-4o --json </dev/null | jq -r .tokenizer)" = o200k_base ]
    for command in toon-count toon-pack toon-fit; do
        TOON_TOKENIZER=claude given '[1]' $command
        fails 2 TOON_TOKENIZER claude-3 claude-4.7
    done
}

@test "Claude's tokenizers count, or say how to get them" {
    given 'hello, world' toon-count -t claude-haiku-4-5
    [ "$status" -ne 2 ] || { fails 2 'make claude-vocab' && return; }
    gives 3
    given 'hello, world' toon-count -t claude-4.7
    gives 4
}

@test "-r counts a tree, and a file that is not UTF-8 does not stop it" {
    mkdir -p tree/{b,.git} && ln -s .. tree/loop
    printf one | tee tree/a tree/b/c tree/.git/d >tree/.rc
    printf 'x\0' >tree/binary && printf 'caf\xe9' >tree/b/bad && printf '\xfe\xff\0h' >tree/wide
    run --separate-stderr toon-count -r tree/
    [[ $status -eq 1 && $output == $'1 tree/.rc\n1 tree/a\n1 tree/b/c\n3 total' ]] || show_result
    says 'tree/b/bad:1:4' 'left out 1 binary file' 'tree/wide:1:1: the input is UTF-16'
}

@test "--files0-from takes any names, and names an empty one" {
    printf one | tee 'a b' >./-c
    given 'a b\0-c' toon-count --files0-from -
    gives '1 a b\n1 -c\n2 total'
    given 'a b\0\0' toon-count --files0-from -
    [[ $status -eq 1 && $output == '1 a b' && $stderr == *empty* ]]
    given '' toon-count --files0-from - 'a b'
    fails 2 'does not go with'
}

@test "threads give the counts and the errors that one would, in order" {
    local line='The quick brown fox, 1234 times; 今天天气很好。' each i
    each=$(echo "$line" | toon-count)
    mkdir tree
    for i in 1 2 3 4 5 6; do repeated $((i * 15000)) "$line" >tree/$i; done
    toon-count --json -r tree | satisfies --argjson each "$each" '[.files[].tokens] == [range(1; 7) * 15000 * $each]'
    [ "$(cat tree/* | toon-count)" -eq $((21 * 15000 * each)) ]
    printf 'ab\377' | tee -a tree/2 >>tree/6
    given '' toon-count -r tree
    [[ $status -eq 1 && $output == *"$((13 * 15000 * each)) total" && $stderr == *tree/2:30001:3*tree/6:90001:3* ]]
}

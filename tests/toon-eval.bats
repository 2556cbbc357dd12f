#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016 # bats' run sets output and stderr; the stand-ins expand later

load helpers

setup() {
    common_setup
    needs toon-pack
    cat >data.json <<'END'
{"orders":[{"ref":"A-1","id":9007199254740993,"paid":true},{"ref":"B 2, ok 7","id":5}]}
END
    # Looks the question up among the known answers, and prints it with the format in $1.
    cat >oracle <<'END'
#!/bin/sh
question=$(sed -n 's/^Question: //p')
printf "$1" "$(jq -r --arg q "$question" '.[] | select(.question == $q).answer' known.json)"
END
    chmod +x oracle
    toon-eval.sh --dry-run --json data.json >known.json
}

scores() {
    FACT_MODEL_CMD=$1 toon-eval.sh --json data.json | jq -c '[.forms[].accuracy]'
}

@test "questions name a record by another field, and answers keep every digit" {
    [ "$(toon-eval.sh --dry-run data.json | LC_ALL=C sort)" = 'What is "id" in the record whose "ref" is "A-1" in "orders"? "9007199254740993"
What is "id" in the record whose "ref" is "B 2, ok 7" in "orders"? "5"
What is "paid" in the record whose "ref" is "A-1" in "orders"? "true"
What is "ref" in the record whose "id" is 5 in "orders"? "B 2, ok 7"
What is "ref" in the record whose "id" is 9007199254740993 in "orders"? "A-1"' ]
}

@test "records that no field tells apart are named by position" {
    given '[{"k":"same","v":""},{"k":"same","v":""}]' toon-eval.sh --dry-run -n 1
    [[ $status -eq 0 && $output == 'What is "k" in item '[12]' (counting from 1)? "same"' ]]
}

@test "half of the questions are about values that a transform moved, also inside JSON in a string" {
    jq -nc '[range(30) | {id: (. * 71), at: {x: .}, url: "https://example.org/things/\(. * 71)"}] | {text: tojson}' >moved.json
    toon-eval.sh --dry-run --json moved.json >known.json
    satisfies 'map(select(.moved)) | length >= 5 and all(.answer | startswith("https://example.org/things/"))' known.json
    satisfies 'any(.question | startswith("What is \"x\" in \"at\" in the record whose"))' known.json
    FACT_MODEL_CMD='./oracle %s' toon-eval.sh --json moved.json | satisfies '.forms[2].moved | .asked >= 5 and .right == .asked'
}

@test "a seed always draws the same questions, and another draws others" {
    seq 1000 >numbers.json
    first=$(toon-eval.sh --dry-run --questions=4 numbers.json)
    [ "$(wc -l <<<"$first")" -eq 4 ]
    [ "$(toon-eval.sh --dry-run -n 4 -- numbers.json)" = "$first" ]
    other=$(toon-eval.sh --dry-run -n 4 --seed 2 numbers.json)
    [[ $(wc -l <<<"$other") -eq 4 && $other != "$first" ]]
}

@test "a model that is right scores 100% beside the counted tokens" {
    FACT_MODEL_CMD='./oracle %s' run --separate-stderr toon-eval.sh data.json
    gives "form     tokens    right  accuracy
$(printf '%-6s %8d      5/5      100%%\n' json "$(toon-pack --format json data.json | toon-count)" \
        toon "$(toon-encode data.json | toon-count)" \
        packed "$(toon-pack --format packed data.json | toon-count)")"
}

@test "quotes, emphasis, a fence and a full stop do not make an answer wrong" {
    for format in '"%s".' ' **%s**\n' '```text\n%s\n```'; do
        [ "$(scores "./oracle '$format'")" = '[1,1,1]' ]
    done
}

@test "wrong, empty and hedged answers score nothing" {
    for model in 'echo 9007199254740992' true "./oracle '%s or not'"; do
        [ "$(scores "$model")" = '[0,0,0]' ]
    done
}

@test "each form is marked on its own" {
    [ "$(scores 'cat >prompt; ! grep -q "^{" prompt || ./oracle %s <prompt')" = '[1,0,0]' ]
}

@test "the default model is claude, and gets the data as text" {
    echo '{"a":"$(touch ran) `touch ran` %s"}' >odd.json
    STAND_IN_RECORD=$PWD/seen toon-eval.sh odd.json
    grep -F 'a: $(touch ran) `touch ran` %s' seen.prompt
    [ ! -e ran ]
    prints_nothing ls -A "$TMPDIR"
}

@test "a model that fails gives no accuracy" {
    FACT_MODEL_CMD='echo overloaded >&2; exit 9' run --separate-stderr toon-eval.sh data.json
    fails 3 'status 9: overloaded' 'no accuracy'
}

@test "bad data and bad usage are refused before the model is asked" {
    export FACT_MODEL_CMD='touch asked'
    given '[1,' toon-eval.sh
    fails 1 '<stdin>:1:4'
    given '{"a":[]}' toon-eval.sh
    fails 1 'no short value'
    given '' toon-eval.sh missing.json
    fails 3 missing.json
    for usage in '-n 0' -n '-t gpt2' data.json; do
        # shellcheck disable=SC2086
        given '' toon-eval.sh data.json $usage
        fails 2 toon-
    done
    [ ! -e asked ]
}

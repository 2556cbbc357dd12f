#!/usr/bin/env bats
# The helpers, the runner and the checks on the tests can themselves fail.
# shellcheck disable=SC2016 # the lines are for other bats files

load helpers

# write_tests FILE BODY...: a bats file whose tests are named 1, 2 and so on.
write_tests() {
    local body number=0
    echo "load '$ROOT/tests/helpers'" >"$1"
    for body in "${@:2}"; do printf '@%s "%d" {\n    %b\n}\n' test $((++number)) "$body" >>"$1"; done
}

@test "the helpers fail on nothing, and on a failure in a pipeline or a substitution" {
    write_tests weak.bats "gives ''" 'fails 0' 'run true\nsays' 'run true\nsays ""' 'same "" ""' 'same a b' \
        'prints_nothing false' 'prints_nothing echo a' 'satisfies . </dev/null' 'satisfies . <<<"false true"' \
        'false | cat' 'a=$(false; echo a)'
    run -1 "$ROOT/tests/run.sh" weak.bats
    [ "${lines[-1]}" = '0 passed, 12 failed' ]
}

@test "a suite that runs no test fails" {
    write_tests good.bats true
    run -1 "$ROOT/tests/run.sh" good.bats true
    [ "${lines[-1]}" = '1 passed, 1 failed' ]
}

@test "the lint finds each line that cannot fail, and no other" {
    local body
    for body in '! grep a f\ntrue' '[ -e a ] && [ -e b ]\ntrue' 'a | jq -c -e .' 'cmp <(a) <(b)' \
        '[ "$(a)" = "$(b)" ]' '[ -z "$(a)" ]' 'for a in $(b); do c; done' 'run a\nrun -0 b' \
        'A=1 given a b\nsays c'; do # lint: examples of what it finds
        write_tests weak.bats "$body"
        run -1 awk -f "$ROOT/tests/lint.awk" "$ROOT/tests/helpers.bash" weak.bats
        [[ ${#lines[@]} -eq 1 && $output == 'weak.bats:3: '* ]]
    done
    write_tests good.bats '! grep a f || false\ntrue' 'true\n[ -e a ] && [ -e b ]' 'run -1 a' \
        'given a b\ngives c' 'run a\n[ "$status" -eq 1 ]' 'same "$(a)" "$(b)"' 'run a # lint: any status'
    prints_nothing awk -f "$ROOT/tests/lint.awk" "$ROOT/tests/helpers.bash" good.bats
}

@test "the mutation check names each test that calls a broken option and passes" {
    write_tests some.bats '[ "$(toon-encode --slurp <<<1)" = "[1]: 1" ]' 'toon-encode --slurp <<<1' \
        'lenient' 'toon-encode <<<"\\" --slurp \\""'
    echo 'lenient() { toon-encode --slurp <<<1 || true; }' >>some.bats
    TESTS=$PWD run -1 "$ROOT/tests/mutate.sh" --slurp
    [ "${output//"$PWD/"/}" = 'not ok - passes with --slurp (failing): some.bats: 3
not ok - passes with --slurp (silent): some.bats: 2
not ok - passes with --slurp (silent): some.bats: 3
--slurp (failing): caught by 2
--slurp (silent): caught by 1
0 passed, 2 failed' ]
}

@test "the mutation check fails for a command with no test, or none that notices" {
    write_tests toon-encode.bats 'toon-encode <<<1'
    TESTS=$PWD run -1 "$ROOT/tests/mutate.sh"
    [[ $output == *$'\ntoon-encode (failing): caught by 1\nnot ok - toon-encode (silent): caught by 0'* ]]
    [[ $output == *'not ok - toon-batch.sh (failing): caught by 0'*$'\n1 passed, '* ]]
}

#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016 # bats' run sets output and stderr; inner shells expand

load agents

@test "what an agent would show passes whole, with errors in their place, and the status" {
    given 'in\n' toon-run sh -c 'cat >&2; echo "$1"; exit 7' - --help
    [[ $status -eq 7 && $output == $'in\n--help' && -z $stderr ]]
    toon-run ./suite 900 0 | cmp - <(./suite 900 0 2>&1)
    [ ! -e "$HOME/.cache" ]
}

@test "a failure in the middle survives short and long runs, and the whole is saved privately" {
    for tests in 900 5000 90000; do
        run -3 toon-run ./suite "$tests" 3
        [[ $output == *'FAILED: the disk is full'* && ${#output} -le 10000 ]]
        toon-count --max 4000 <<<"$output"
        copy=$(saved_copy <<<"$output")
        cmp "$copy" <(./suite "$tests" 3 2>&1)
        [[ $(find "$copy" -perm 600) && $(find "$HOME/.cache/toon-fit" -prune -perm 700) ]]
    done
}

@test "a budget holds for all output, and the other options of toon-fit steer the cut" {
    toon-run -n 150 --keep 'test 77 ' --save kept -o out ./suite 300 0
    toon-count --max 150 out
    grep -q 'test 77 of' out
    [[ $(saved_copy out) == kept/* ]]
    toon-run -n 100 -q 'test 4321' seq -f 'test %g' 9000 | grep -qx 'test 4321'
}

@test "JSON is packed exactly, if that saves a tenth" {
    toon-run jq . jobs.json >out
    grep -q '{id' out
    unpacks_to jobs.json <out
    for text in '{"a":"some words that are as long in any form, and then some more of them"}' '[1] [2]' \
        "$(sed 's/"done"/NaN/' jobs.json)" "$(sed 's/"name"/"id"/' jobs.json)"; do
        [ "$(toon-run echo "$text")" = "$text" ]
    done
}

@test "a file that is read is never rewritten, nor is a saved copy" {
    ./suite 5000 0 >log 2>&1
    toon-run -n 100 cat jobs.json log | cmp - <(cat jobs.json log)
    toon-run -n 100 sh -c 'cd . && head -n 4000 log' | cmp - <(head -n 4000 log)
    copy=$(toon-run ./suite 5000 0 | saved_copy)
    toon-run -n 100 awk 'NR > 1' "$copy" | cmp - <(sed 1d log)
}

@test "output that cannot be saved passes whole" {
    for tests in 5000 90000; do
        toon-run --save suite/below ./suite "$tests" 0 2>errors | cmp - <(./suite "$tests" 0 2>&1)
        grep -q 'cannot save' errors
    done
}

@test "a command that cannot run gives the shell's status" {
    run -127 --separate-stderr toon-run no-such-command
    says 'no-such-command: cannot run'
    run -126 toon-run ./jobs.json
    given '' toon-run -n 100
    fails 2 'a command to run'
}

@test "signals reach the command, whose last words are shown" {
    toon-run sh -c 'trap "echo stopped; exit 5" TERM; : >ready; while :; do sleep 0.02; done' >out &
    eventually test -e ready
    kill -TERM $!
    wait $! || status=$?
    [[ $status -eq 5 && $(<out) == stopped ]]
    python3 -c 'import subprocess as s; assert s.run(["toon-run", "sh", "-c", "kill -USR1 $$"]).returncode < 0'
}

@test "the command has the signal settings that it would have had" {
    [ -r /proc/self/status ] || skip 'no /proc'
    trap '' HUP
    grep '^Sig[IB]' /proc/self/status >direct
    toon-run grep '^Sig[IB]' /proc/self/status | cmp - direct
}

@test "a child that outlives the command is not waited for, and is still heard" {
    mkfifo go
    toon-run sh -c '{ read -r word <go; echo "$word"; } & echo early' >out 3>&-
    [ "$(<out)" = early ]
    echo late >go
    eventually grep -q late out
}

@test "output that cannot be written is a failure" {
    [ -w /dev/full ] || skip 'no /dev/full'
    given '' sh -c 'toon-run echo x >/dev/full'
    fails 3 'No space left'
    given '' toon-run -o nowhere/out echo kept
    [[ $status -eq 3 && $output == kept ]]
}

@test "the unfinished copy of a killed run is removed, and that of a running one is not" {
    mkfifo first second
    toon-fit -n 100 --save kept first >/dev/null &
    killed=$!
    exec 5>first
    eventually compgen -G 'kept/.toon*'
    abandoned=$(compgen -G 'kept/.toon*')
    toon-fit -n 100 --save kept second >out 5>&- &
    exec 6>second
    eventually sh -c '[ "$(ls -A kept | wc -l)" -eq 2 ]'
    kill -KILL "$killed"
    wait "$killed" || true
    toon-run -n 100 --save kept ./suite 300 0
    [ ! -e "$abandoned" ]
    seq 1000 >&6
    exec 5>&- 6>&-
    wait $!
    cmp "$(saved_copy out)" <(seq 1000)
}

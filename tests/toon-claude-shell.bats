#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016 # bats' run sets output and stderr; inner shells expand

load agents

# call COMMAND: as Claude Code runs a Bash call. Leaves the output in out, and sets status.
call() {
    local quote="'\"'\"'"
    : >out
    status=0
    toon-claude-shell "{ shopt -u extglob; } >/dev/null 2>&1 || true && eval '${1//\'/$quote}' </dev/null && pwd -P >| cwd" \
        >>out 2>&1 3>&- || status=$?
}

is_untouched() {
    call "$1"
    cmp out <(bash -c "$1" 2>&1) || { echo "changed: $1" && false; }
}

is_changed() {
    call "$1"
    ! cmp -s out <(bash -c "$1" 2>&1) || { echo "unchanged: $1" && false; }
}

@test "output is cut only where Claude Code would cut it" {
    is_untouched 'printf %030000d 1'
    is_changed 'printf %030001d 1'
    is_untouched 'printf %011000d 1; exit 2'
    is_changed 'printf %011001d 1; exit 2'
    is_untouched 'printf "é%.0s" $(seq 9000); exit 2'
    is_untouched 'diff <(seq 3000) /dev/null'
    is_changed 'grep -q . suite && ./suite 900 1'
    is_untouched 'printf "data:image/png;base64,%040000d" 1'
}

@test "the failure and the status survive, and the whole is saved" {
    for run in '900 1' '5000 0' '90000 4'; do
        call "./suite $run"
        [[ $status -eq ${run#* } && $(<out) == *'FAILED: the disk is full'* ]]
        [[ $status -eq 0 || $(wc -c <out) -le 10000 ]]
        cmp "$(saved_copy out)" <(sh -c "./suite $run" 2>&1)
    done
}

@test "few tokens in many bytes are cut to what is shown" {
    call 'for n in $(seq 200); do printf "$n%70s\n" "" | tr " " -; done; exit 1'
    [[ $(wc -c <out) -le 10000 && $(saved_copy out) ]]
}

@test "JSON is packed" {
    call 'jq . jobs.json'
    grep -q '{id' out
    unpacks_to jobs.json <out
}

@test "a file is known to be read however the line is written" {
    git init -q && git add jobs.json
    for line in 'cat jobs.json' 'cd . && /bin/cat <jobs.json 2>/dev/null' "sed -n '1,\$p' jobs.json" \
        'LC_ALL=C tail -n 999 "jobs.json"' 'jq . jobs.json | head -n 999' 'git -C . --no-pager show :jobs.json' \
        'for f in *.json; do cat "$f"; done' '(cat jobs.json) # | jq' 'echo jobs.json | xargs cat' \
        'find . -name jobs.json -exec cat {} +' "bash -c 'true; cat ./jobs.json'" $'true &&\n  \\cat jobs.json >&2' \
        $': <<END\n\'\nEND\ncat jobs.json' 'false || cat jobs.json' 'env A=1 timeout -k 1 9 cat jobs.json'; do
        is_untouched "$line"
    done
}

@test "a reader that prints nothing itself does not make a file read" {
    for line in 'cat jobs.json | jq .' 'sed -i.old s/a/a/ jobs.json && jq . jobs.json' \
        $'cat >note <<"END"\ncat this; it\'s text\nEND\njq . jobs.json' 'jq --arg a "$(cat suite)" --arg b cat . jobs.json' \
        'head suite &>note; jq . jobs.json # cat' 'timeout 9 jq --arg a head . jobs.json' 'jq . jobs.json --args /bin/cat'; do
        is_changed "$line"
    done
}

@test "hooks and servers run untouched, in place of the prefix" {
    toon-claude-shell 'jq . jobs.json; ./suite 5000 0' 2>&1 | cmp - <(cat jobs.json && ./suite 5000 0 2>&1)
    toon-claude-shell 'jq . jobs.json' >out 2>&1
    cmp out jobs.json
    toon-claude-shell 'echo $$' >>pid &
    wait $!
    [ "$(<pid)" = $! ]
}

@test "the line runs in the user's shell, if that can read it" {
    [ "$(SHELL=/bin/false toon-claude-shell 'echo ran')" = ran ]
    needs zsh
    [ "$(SHELL=$(command -v zsh) toon-claude-shell 'echo ${ZSH_VERSION:+zsh}')" = zsh ]
}

@test "output can be read while the command runs, and a signal ends both" {
    toon-claude-shell 'echo $$; exec sleep 60' >>out 2>&1 &
    eventually test -s out
    kill -TERM $!
    wait $! || status=$?
    [ "$status" -eq 143 ]
    is_gone "$(<out)"
}

@test "earlier output, and that of a child which outlives the command, are kept" {
    mkfifo go
    echo before >out
    toon-claude-shell '{ read -r word <go; echo "$word"; } & ./suite 5000 0' >>out 2>&1 3>&-
    echo after >go
    eventually grep -q after out
    [[ $(<out) == $'before\ntest 1 '*FAILED*'left out'*$'\nafter' ]]
}

@test "output stays if it cannot be saved" {
    export XDG_CACHE_HOME=$PWD/suite
    is_untouched './suite 5000 6'
    [ "$status" -eq 6 ]
}

#!/usr/bin/env bats
# What all commands share: options, statuses, and output that destroys nothing.

load helpers

commands=("$BIN"/* "$ROOT"/scripts/{toon,fact}-*.sh)

@test "each command has help with examples, a version, and a manual page" {
    for command in "${commands[@]##*/}"; do
        given '' "$command" --help
        [[ $status -eq 0 && $output == *"$command"*Example* ]]
        given '' "$command" -V
        gives "$command 2.0.0 (TOON 4.4)"
        [ -f "$ROOT/man/$command.1" ]
        [ "$command" != fact-extract.sh ] || continue # its content may look like an option
        given '' "$command" --no-such-option
        fails 2 "$command: " --no-such-option
    done
}

@test "every option in a command's help is in its manual page" {
    for command in "${commands[@]##*/}"; do
        options=$("$command" --help | sed -nE '/--(help|version)/d; s/^ +(-., )?--([a-z-]+).*/\2/p')
        for option in $options; do
            grep -q -- "Fl -$option" "$ROOT/man/$command.1" || { echo "$command --$option" && false; }
        done
    done
}

@test "bad usage exits 2" {
    given '' toon-encode --indent
    fails 2 '--indent needs a value'
    given '' toon-encode --slurp=yes
    fails 2 '--slurp takes no value'
    given '' toon-encode -x
    fails 2 'unknown option -x'
    for value in 0 65 -1 2x '' 99999999999999999999999; do
        given '' toon-decode --indent "$value"
        fails 2 'a whole number from 1 to 64'
    done
    given '' toon-decode --spec 2
    fails 2 '--spec takes 3 or 4'
    given '' toon-decode one two
    fails 2 'only one input'
}

@test "an input that cannot be read exits 3" {
    given '' toon-encode missing.json
    fails 3 'missing.json: cannot open the input: No such file'
    given '' toon-decode .
    fails 3 'Is a directory'
}

@test "a failed write exits 3" {
    [ -w /dev/full ] || skip 'no /dev/full'
    for command in toon-encode toon-decode 'toon-decode -o /dev/full' 'toon-encode --help'; do
        given 1 sh -c "$command >/dev/full"
        fails 3 'No space left'
    done
    given 'a[2]: 1' sh -c 'toon-validate --json >/dev/full'
    fails 3 'No space left'
}

@test "a closed standard stream is an error, or harmless, and no file takes its place" {
    given '' sh -c 'toon-encode <&-'
    fails 3 'cannot read'
    given '' sh -c 'seq 900000 | toon-encode >&-'
    fails 3 'cannot write'
    toon-encode -o out <<<'[NaN]' 2>&-
    [ "$(cat out)" = '[1]: null' ]
}

@test "pipes that were left non-blocking are waited for" {
    needs perl
    # shellcheck disable=SC2016 # Perl's variables
    unblock='use Fcntl; fcntl($_, F_SETFL, O_NONBLOCK) for STDIN, STDOUT; exec @ARGV'
    mkfifo in out
    perl -e "$unblock" toon-encode <in >out &
    exec 5>in 6<out
    eventually is_blocked $! toon-encode
    seq 100000 >&5
    exec 5>&-
    # Once a byte has come, it can only be waiting for room in the pipe.
    read -rn 1 -u 6 first
    eventually is_blocked $! toon-encode
    { printf %s "$first" && cat <&6; } | toon-decode -l | cmp - <(seq 100000)
}

@test "a closed pipe ends a command quietly, and not with success" {
    seq 500000 >in.json
    # shellcheck disable=SC2016 # the inner shell expands it
    for prelude in '' 'trap "" PIPE;'; do
        run --separate-stderr bash -c "$prelude"' toon-encode in.json | head -c 1; exit "${PIPESTATUS[0]}"'
        [[ $status -ne 0 && -z $stderr ]]
    done
}

@test "-o may name the input, and keeps its mode" {
    echo 'a: 1' >f
    chmod 640 f
    toon-decode -c -o f f
    [ "$(cat f)" = '{"a":1}' ]
    [ "$(find f -perm 640)" = f ]
    [ "$(ls -A)" = f ]
}

@test "commands that print a few lines take -o too" {
    needs toon-count
    printf 'hello world' | toon-count -o f
    given '\xFF' toon-count -o f
    fails 1 'invalid UTF-8'
    [ "$(cat f)" = 2 ]
    given 'a[2]: 1' toon-validate --json -o f
    fails 1
    [ "$(jq .line f)" = 1 ]
    fact-store --locate -o f kb
    [[ $(cat f) == kb && $(ls -A) == f ]]
    given '' toon-count -o nowhere/f
    fails 3 'nowhere/f: cannot write'
}

@test "a new output file follows the umask" {
    (umask 027 && toon-encode -o new <<<1)
    [ "$(find new -perm 640)" = new ]
}

@test "-o writes through symbolic links, even to a file that is not there yet" {
    mkdir links real
    ln -s ../real/target links/first
    ln -s "$PWD/links/first" second
    toon-encode -o second <<<1
    toon-encode -o second <<<2
    [[ -L second && -L links/first && $(cat real/target) == 2 ]]
    ln -s loop loop
    given 1 toon-encode -o loop
    fails 3 'loop: cannot write'
}

@test "a failed -o keeps the old file and leaves nothing else" {
    echo old >out
    given 'a[2]: 1' toon-decode -o out
    fails 1
    run --separate-stderr bash -c 'ulimit -f 8; seq 100000 | toon-encode -o out'
    fails 3 'out: cannot write the output: File too large'
    given 1 toon-encode -o nowhere/out
    fails 3 'nowhere/out: cannot write'
    [[ $(cat out) == old && $(ls -A) == out ]]
}

@test "a signal during -o keeps the old file and leaves nothing else" {
    echo old >out
    mkfifo ../input
    toon-decode -o out ../input &
    exec 5>../input
    eventually compgen -G '.toon-*'
    kill -TERM $!
    wait $! || status=$?
    exec 5>&-
    [[ $status -eq 143 && $(cat out) == old && $(ls -A) == out ]]
}

@test "pipes and descriptors are written directly" {
    mkfifo pipe
    toon-encode -o pipe <<<1 &
    [[ $(cat pipe) == 1 && -p pipe ]]
    echo first >log
    toon-encode -o /dev/stdout <<<2 >>log
    toon-encode -o /dev/fd/5 <<<3 5>>log
    [ "$(cat log)" = $'first\n2\n3' ]
}

@test "a large pipe needs TMPDIR, and leaves nothing in it" {
    [ "$(seq 900000 | toon-encode | toon-decode -l | tail -n 1)" = 900000 ]
    prints_nothing ls -A "$TMPDIR"
    run --separate-stderr env TMPDIR=/no/such/folder toon-encode < <(seq 900000)
    fails 3 'TMPDIR (/no/such/folder)'
}

@test "a file that grows or shrinks while it is read is an error" {
    mkfifo out
    for change in 'echo 1 >>in.json' ': >in.json'; do
        seq 900000 >in.json
        toon-encode in.json >out 2>errors &
        { head -c 1 && eval "$change" && cat; } <out >/dev/null
        wait $! || status=$?
        [ "$status" -eq 3 ]
        grep 'in.json: the input changed while it was read' errors
        status=0
    done
}

@test "errors are coloured only on a terminal, and never under NO_COLOR" {
    script -qec true /dev/null || skip "needs util-linux's script"
    [[ $(TERM=xterm script -qec 'toon-encode missing' /dev/null) == *$'\e[1;31m'* ]]
    [[ $(TERM=xterm NO_COLOR=1 script -qec 'toon-encode missing' /dev/null) == 'toon-encode: missing: cannot'* ]]
}

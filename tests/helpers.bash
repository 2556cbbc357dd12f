# Shared by the bats files. BIN is the folder of the commands under test.
# shellcheck disable=SC2154 # bats' run sets status, output and stderr

bats_require_minimum_version 1.5.0

# Before 4.1 a false [[ ]] does not fail a test, and before 4.4 nor does a failure early in $(...).
shopt -s inherit_errexit 2>/dev/null || { echo 'The tests need bash 4.4 or later.' >&2 && exit 1; }

ROOT=$(cd "${BASH_SOURCE[0]%/*}/.." && pwd)
BIN=${BIN:-$ROOT/build/bin}

# Each test gets its own folder, HOME and TMPDIR, and can reach no real model.
common_setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
    mkdir home tmp work
    export HOME=$PWD/home TMPDIR=$PWD/tmp
    export TOON_BIN=$BIN PATH=$ROOT/tests/stand-ins:$BIN:$ROOT/scripts:$PATH
    # Leaks and undefined behaviour must not pass for the rejection that a test expects.
    export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99
    unset "${!FACT_@}" "${!XDG_@}" USE_TOON_FORMAT TOON_TOKENIZER NO_COLOR
    cd work || return
}

setup() {
    common_setup
}

needs() {
    command -v "$1" >/dev/null || skip "$1 is not there"
}

needs_claude_vocabularies() {
    local said
    needs toon-count
    said=$(toon-count -t claude-3 2>&1 </dev/null) && return
    [[ $said == *'this build lacks'* ]] || { echo "$said" && return 1; }
    skip "the build lacks Claude's vocabularies"
}

# satisfies JQ_ARGUMENT...: there is JSON to read, and the filter gives only true for it.
# It stands for jq -e, which exits 0 on empty input in jq 1.6.
satisfies() {
    local verdicts
    verdicts=$(jq "$@") && [ "$(sort -u <<<"$verdicts")" = true ]
}

# same TEXT TEXT: they are equal, and not empty, as the outputs of two failures would be.
same() {
    [[ -n $1 && $1 == "$2" ]] || { printf 'one: %s\nother: %s\n' "$1" "$2" && return 1; }
}

# prints_nothing COMMAND...: it succeeds, with no output.
prints_nothing() {
    local printed
    printed=$("$@") || return
    [ -z "$printed" ] || { printf 'printed: %s\n' "$printed" && return 1; }
}

# repeated COUNT LINE: for yes | head, which pipefail counts as a failure.
repeated() {
    head -n "$1" < <(yes "$2")
}

# eventually COMMAND...: waits until it succeeds, for half a minute at most.
eventually() {
    local deadline=$((SECONDS + 30))
    until "$@"; do [ $SECONDS -lt $deadline ] && sleep 0.02 || return; done
}

# is_blocked PID NAME: the process runs that command, and waits in a system call.
is_blocked() {
    [[ $(ps -o stat= -o comm= -p "$1") == [SI]*"$2" ]]
}

# given INPUT COMMAND...: runs the command on a pipe. INPUT may hold printf's %b escapes.
given() {
    local input=$1
    shift
    run --separate-stderr "$@" < <(printf '%b' "$input")
}

show_result() {
    printf 'status: %s\nstdout: %s\nstderr: %s\n' "$status" "$output" "$stderr"
    return 1
}

# gives OUTPUT: the last run succeeded, silently, with this output.
gives() {
    [[ $status == 0 && $output == "$(printf '%b' "$1")" && -z $stderr ]] || show_result
}

# fails STATUS TEXT...: the last run printed nothing, and said each TEXT on stderr.
fails() {
    [[ $status == "$1" && -z $output ]] || show_result || return
    [ $# -eq 1 ] || says "${@:2}"
}

# says TEXT...: the last run said each on stderr. An empty TEXT is found anywhere, so it fails.
says() {
    local text
    for text in "${@:-}"; do
        [[ -n $text && $stderr == *"$text"* ]] || show_result || return
    done
}

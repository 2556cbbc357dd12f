# Shared by the bats files. BIN is the folder of the commands under test.
# shellcheck disable=SC2154 # bats' run sets status, output and stderr

bats_require_minimum_version 1.5.0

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
    toon-count -t claude-3 </dev/null >/dev/null 2>&1 || skip "the build lacks Claude's vocabularies"
}

# satisfies JQ_ARGUMENT...: there is JSON to read, and the filter gives only true for it.
# It stands for jq -e, which exits 0 on empty input in jq 1.6.
satisfies() {
    local verdicts
    verdicts=$(jq "$@") && [ "$(sort -u <<<"$verdicts")" = true ]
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
    [[ $status -eq 0 && $output == "$(printf '%b' "$1")" && -z $stderr ]] || show_result
}

# fails STATUS TEXT...: the last run printed nothing, and said each TEXT on stderr.
fails() {
    [[ $status -eq $1 && -z $output ]] || show_result || return
    shift
    says "$@"
}

says() {
    local text
    for text in "$@"; do
        [[ $stderr == *"$text"* ]] || show_result || return
    done
}

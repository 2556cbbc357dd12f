#!/usr/bin/env bash
# usage: BIN=DIR [TESTS=DIR] mutate.sh [COMMAND|OPTION]...
# Shows that the tests can fail. Each command and option is broken in two ways: it fails, or it
# succeeds with no output. Some test of each command must then fail, and every test that calls an
# option. What is named is checked alone, and then every test that calls it must fail.
set -euo pipefail
shopt -s nullglob

root=$(cd "${0%/*}/.." && pwd)
TESTS=${TESTS:-$root/tests}
options=(--unpack --reply --hook)

commands() {
    local path
    for path in "$root"/src/cli/*-*.c; do basename "$path" .c; done
    for path in "$root"/scripts/{toon,fact}-*; do basename "$path"; done
}

# write_wrapper FILE REAL SUBJECT HOW LOG: a call that SUBJECT breaks logs the number of its test.
# What a script calls in its turn is left whole, since a test need not depend on that.
write_wrapper() {
    local broken="echo \"\${BATS_SUITE_TEST_NUMBER:-0}\" >>'$5'
        [ ! -p /dev/stdin ] || cat >/dev/null; exit 0"
    [ "$4" = silent ] || broken="${broken%exit 0}echo broken >&2; exit 1"
    {
        echo '#!/bin/sh'
        if [ "${1##*/}" = "$3" ]; then
            echo "$broken"
        elif [[ $2 == "$root"/scripts/* ]]; then
            echo 'export IN_SCRIPT=1'
        else
            echo "for word; do case \${IN_SCRIPT:-}\$word in --) break ;; $3 | $3=*) $broken ;; esac; done"
        fi
        echo "exec '$2' \"\$@\""
    } >"$1"
    chmod +x "$1"
}

# break_build FOLDER SUBJECT HOW: fills the folder with a build in which SUBJECT is broken.
break_build() {
    local path
    for path in "$BIN"/../*; do
        case $path in
        */bin | */faulty) mkdir "$1/${path##*/}" ;;
        *) ln -s "$path" "$1/" ;;
        esac
    done
    for path in "$BIN"/* "$BIN"/../faulty/* "$root"/scripts/{toon,fact}-*; do
        local folder=bin
        [[ $path != */faulty/* ]] || folder=faulty
        if [[ $2 == --* || ${path##*/} == "$2" ]]; then
            write_wrapper "$1/$folder/${path##*/}" "$path" "$2" "$3" "$1/calls"
        else
            ln -s "$path" "$1/$folder/"
        fi
    done
}

# candidates SUBJECT FILE: patterns for the tests that may call it, also through a program of theirs.
candidates() {
    local programs
    programs=$(grep -rlF --include='*.py' --include='*.mjs' -e "$1" "$TESTS" | sed 's|.*/||') || true
    words="$1 $programs" awk -f "$root/tests/mentions.awk" "$TESTS"/*.bash "$2"
}

# run_tests BUILD FILE PATTERN: prints "caught" or "missed", and the name, for each test that made a
# broken call. A test that waits for a broken command in vain has caught it.
run_tests() {
    : >"$1/calls"
    BIN=$1/bin BATS_TEST_TIMEOUT=10 bats --tap -f "$3" "$2" >"$1/tap" 2>&1 </dev/null || true
    awk -v file="${2#"$root"/}" 'FILENAME ~ /calls$/ { called[$1] = 1; next }
        /^(not )?ok [0-9]/ && !/ # skip/ {
            verdict = sub(/^not /, "") ? "caught" : "missed"
            if ($2 in called && sub(/^ok [0-9]+ /, ""))
                print verdict "\t" file ": " $0
        }' "$1/calls" "$1/tap"
}

# until_caught BUILD COMMAND: tries its tests one by one, those of the files named after it first.
until_caught() {
    local file pattern
    for file in "$TESTS/${2%.sh}".bat[s] "$TESTS/${2%.sh}"-*.bats "$TESTS"/*.bats; do
        # Where a command has files of its own, they must be enough.
        [[ $file == "$TESTS/${2%.sh}"[.-]* ]] || ! compgen -G "$TESTS/${2%.sh}[.-]*bats" >/dev/null ||
            break
        while IFS= read -r pattern; do
            ! run_tests "$1" "$file" "$pattern" | grep ^caught || return 0
        done < <(candidates "$2" "$file")
    done
}

# job RESULTS SUBJECT HOW FILE: FILE is - for the first test that catches it.
job() {
    local build
    build=$(mktemp -d "$1/build.XXXXXX")
    break_build "$build" "$2" "$3"
    if [ "$4" = - ]; then
        until_caught "$build" "$2"
    else
        run_tests "$build" "$4" "$(candidates "$2" "$4" | paste -sd '|' -)"
    fi | awk -v mutant="$2 ($3)" '{ print mutant "\t" $0 }' >"$build.verdicts"
}

# list_jobs SUBJECT EVERY-TEST
list_jobs() {
    local file files=(-)
    if $2; then
        files=()
        for file in "$TESTS"/*.bats; do
            [ -z "$(candidates "$1" "$file")" ] || files+=("$file")
        done
    fi
    for file in ${files[@]+"${files[@]}"}; do
        printf '%s\0' "$1" failing "$file" "$1" silent "$file"
    done
    printf '%s\n' "$1 (failing)" "$1 (silent)" >>"$results/mutants"
}

if [ "${1:-}" = --job ]; then
    job "${@:2}"
    exit
fi

results=$(mktemp -d)
trap 'rm -rf "$results"' EXIT
{
    [ $# -eq 0 ] || options=("$@")
    for subject in "${options[@]}"; do list_jobs "$subject" true; done
    [ $# -gt 0 ] || for subject in $(commands); do list_jobs "$subject" false; done
} >"$results/jobs"
[ ! -s "$results/jobs" ] ||
    xargs -0 -n 3 -P "$(getconf _NPROCESSORS_ONLN)" "$0" --job "$results" <"$results/jobs"
sort /dev/null "$results"/*.verdicts | awk -F '\t' '
    NR == FNR { mutants[++count] = $0; next }
    $2 == "caught" { caught[$1]++ }
    $2 == "missed" { missed[$1]++; print "not ok - passes with " $1 ": " $3 }
    END {
        for (n = 1; n <= count; n++) {
            name = mutants[n]
            print (caught[name] ? "" : "not ok - ") name ": caught by " caught[name] + 0
            failed += missed[name] || !caught[name]
        }
        printf "%d passed, %d failed\n", count - failed, failed
        exit failed > 0
    }' "$results/mutants" -

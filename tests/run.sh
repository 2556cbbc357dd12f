#!/usr/bin/env bash
# usage: BIN=DIR run.sh SUITE...
# Runs bats files and programs that speak TAP, side by side. Shows the failures, and the totals.
set -euo pipefail

# A suite that dies without owning up still counts as a failure.
if [ "$1" = --one ]; then
    results=$2 suite=$3
    log=$results/${suite//\//_}
    case $suite in
    *.bats) command=(bats --tap --print-output-on-failure "$suite") ;;
    *) command=("$suite") ;;
    esac
    if ! "${command[@]}" >"$log" 2>&1 </dev/null && ! grep -q '^not ok' "$log"; then
        echo "not ok - $suite ended abnormally" >>"$log"
    fi
    grep -qE '^(not )?ok' "$log" || echo "not ok - $suite ran no test" >>"$log"
    printf '%s: %d ok\n%s' "$suite" "$(grep -c '^ok' "$log")" \
        "$(grep -vE '^(ok|1\.\.[0-9])' "$log" | sed 's/^/    /')" | grep .
    exit 0
fi

results=$(mktemp -d)
trap 'rm -rf "$results"' EXIT
# One more than the cores, since some tests wait.
printf '%s\0' "$@" | xargs -0 -n 1 -P $(($(getconf _NPROCESSORS_ONLN) + 1)) "$0" --one "$results"
cat "$results"/* | awk '
    /^not ok/ { failed++ }
    /^ok/ { if (/# skip/) skipped++; else passed++ }
    END {
        printf "%d passed, %d failed%s\n", passed, failed, skipped ? ", " skipped " skipped" : ""
        exit failed || !passed
    }'

#!/usr/bin/env bash
# usage: coverage.sh OBJECT_FOLDER
# Reports the lines of src/ that a --coverage build has run, and fails below 90%. A header's line
# counts once, as run if any file that includes it ran it.
set -euo pipefail

find "$1" -name '*.gcno' -exec gcov --stdout {} + 2>/dev/null | awk -F: '
    $3 == "Source" { file = $4; next }
    file ~ /^src\// && $2 + 0 > 0 && $1 !~ /-$/ {
        line = file SUBSEP ($2 + 0)
        if (!(line in ran)) { ran[line] = 0; lines[file]++ }
        if ($1 ~ /[0-9]/ && !ran[line]++) covered[file]++
    }
    END {
        for (file in lines) {
            all += lines[file]; all_covered += covered[file]
            if (covered[file] < lines[file])
                printf "%5.1f%% of %4d  %s\n", 100 * covered[file] / lines[file], lines[file], file | "sort -rn"
        }
        close("sort -rn")
        printf "%.1f%% of the %d lines in src/ ran\n", 100 * all_covered / all, all
        exit all_covered < 0.9 * all
    }'

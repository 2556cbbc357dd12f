#!/usr/bin/env bash
# usage: examples.sh PAGE
# Runs the examples of a man page or Markdown file in the current folder, in one shell.
#
# In a literal block, "$ " starts a command and "> " continues it. The lines up to the next
# command are its stdout and stderr, where "..." stands for any text. A command must exit 0,
# and so must each part of a pipeline, unless it was cut off by the next; one that is meant to fail
# shows its status with "; echo $?". A block of C becomes example.c, and ">>> " is for doctest.
set -uo pipefail

literal_lines() {
    case $1 in
    *.md) awk '/^```/ { inside = !inside; print "--"; next } inside { print "=" $0 }' "$1" ;;
    *) awk '/^\.(Bd -literal|Ed)/ { inside = /Bd/; print "--"; next } inside { print "=" $0 }' "$1" |
        sed -e 's/\\&//g; s/\\-/-/g; s/\\(dq/"/g; s/\\(ti/~/g; s/\\(ha/^/g' \
            -e "s/\\\\(aq/'/g; s/\\\\(ga/\`/g; s/\\\\e/\\\\/g" ;;
    esac
}

example_matches() {
    local rest=$1 pattern=$2 piece
    [[ $pattern == *...* ]] || { [[ $rest == "$pattern" ]] && return; } || return
    [[ $rest == "${pattern%%...*}"* ]] || return
    while [[ $pattern == *...* ]]; do
        piece=${pattern%%...*}
        [[ $rest == *"$piece"* ]] || return
        rest=${rest#*"$piece"}
        pattern=${pattern#*...}
    done
    [[ $rest == *"$pattern" ]]
}

finish_example() {
    [ -n "$example" ] || return 0
    eval "$example" >"$example_log" 2>&1 </dev/null
    local status=$?
    examples_run=$((examples_run + 1))
    if ! [[ $status -eq 0 || $status -eq 141 ]] || ! example_matches "$(<"$example_log")" "$(printf '%s' "$example_output")"; then
        printf '$ %s\n-- documented:\n%s-- printed, with status %d:\n%s\n' "$example" \
            "$example_output" "$status" "$(<"$example_log")"
        examples_failed=$((examples_failed + 1))
    fi
    example='' example_output=''
}

example_log=$(mktemp)
example='' example_output='' examples_run=0 examples_failed=0
if literal_lines "$1" | sed -n '/^=#include/,/^--/s/^=//p' | grep '' >"$example_log"; then
    cp "$example_log" example.c
fi
if grep -q '^>>> ' "$1"; then
    literal_lines "$1" | sed 's/^--$//; s/^=//' >session.txt
    example='python3 -B -m doctest session.txt'
fi
while IFS= read -r example_line; do
    if [[ $example_line == -- ]]; then
        finish_example
    elif [[ $example_line == '=$ '* ]]; then
        finish_example
        example=${example_line:3}
    elif [[ -n $example && -z $example_output && $example_line =~ ^=\>( |$) ]]; then
        example+=$'\n'${example_line:3}
    elif [ -n "$example" ]; then
        example_output+=${example_line:1}$'\n'
    fi
done < <(literal_lines "$1")
rm -f "$example_log"
echo "$1: $examples_run examples, $examples_failed wrong"
[ "$examples_failed" -eq 0 ] && [ "$examples_run" -gt 0 ]

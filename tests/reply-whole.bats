#!/usr/bin/env bats
# A reply is whole or it is refused: text around the answer, and answers that are withdrawn.
# shellcheck disable=SC2154,SC2016 # bats' run sets status, output and stderr; backticks are text

load helpers

TEXTS='{"type": "object", "required": ["why", "answer"], "properties": {"why": {"type": "string"},
    "answer": {"type": "string"}, "note": {"type": ["string", "null"]}}}'
ROWS='{"type": "array", "items": {"required": ["line", "issue"],
    "properties": {"line": {"type": "integer"}, "issue": {"type": "string"}}}}'
DRAFT='items[1|]{issue|line}:\n  Not closed|12\n'

# with SCHEMA REPLY [OPTION]...
with() {
    echo "$1" >schema.json
    given "$2" toon-decode --schema schema.json -c "${@:3}"
}

# reads JSON: the last run gave this, whatever it noted.
reads() {
    [[ $status -eq 0 && $output == "$1" ]] || show_result
}

@test "text that may be the rest of the last field refuses the reply, even with --partial" {
    local rest
    for rest in 'Warning: this deletes the table.' 'Warning: loss' 'timeout: 5' 'Note: be careful' \
        '\nThen restart.' '\n```sh\nmake\n```' '# Then' '- one' '<think>\nmore\n</think>' '```'; do
        with "$TEXTS" "why: x\nanswer: Run it.\n$rest\n" --partial
        fails 1 'may be the rest of'
    done
    for rest in 'answer: 42\n\nBut only if.' 'answer: y\nnote:\n\nMore.' 'answer: y\n# More\nnote: z'; do
        with "$TEXTS" "why: x\n$rest\n"
        fails 1 'may be the rest of' 'hint: text goes in double quotes'
    done
    with "$TEXTS" '```toon\nwhy: x\nanswer: Run:\n```\nmake\n```\n```\nDone.\n```\n'
    fails 1 'may be the rest of'
    given 'ids[1]: 1\nanswer: Yes\n\nBut only on Monday.\n' toon-decode --reply
    fails 1 ':4:1: answer is not in quotes'
}

@test "JSON with the answer's keys in a later remark refuses the reply, even with --partial" {
    local draft='{"why": "x", "answer": "a"}' rest
    for rest in ' or %s' '\nPer [1], it is: %s' '\nFinal = %s' '\nOops -> %s' '\n  or rather %s'; do
        with "$TEXTS" "$draft${rest/\%s/{ \"answer\": \"b\" \}}\n" --partial
        fails 1 'may withdraw the answer'
    done
    with "$TEXTS" '```toon\nwhy: x\nanswer: a\n```\nSorry, I meant `answer: b`.\n' --partial
    fails 1 'may withdraw the answer'
    with "$ROWS" '[{"line": 1, "issue": "a"}] Wait, no: []\n' --partial
    fails 1 'may withdraw the answer'
    with '{"items": {"type": "string"}}' '["a"]\nOops -> ["b"]\n' --partial
    fails 1 'may withdraw the answer'
    with "$TEXTS" "$draft\nThe \`answer\` = {\"debug\": true}, see [1].\n"
    reads '{"why":"x","answer":"a"}'
}

@test "a comma that may group digits, or a comment in an item's place, refuses the reply" {
    local list='{"properties": {"l": {"items": {"type": "integer"}}}}'
    with "$ROWS" 'items[2]{issue,line}:\n  Slow, 2,500\n  Open,7\n'
    fails 1 '3 cells for 2 columns'
    with "$list" 'l[N]: 900, 1,200\n'
    fails 1 'or the digits of one'
    with '{"properties": {"l": {"type": "array", "items": {"type": "integer"}}}}' 'l: [1,000, 2,000]\n'
    fails 1 'or the digits of one'
    with '{}' 'l[1]: Hello, world\n'
    fails 1 'nothing shows which to join'
    with "$list" 'l[N]: 100,200\n'
    reads '{"l":[100,200]}'
    with "$ROWS" '[{"line": 1, "issue": "a"}, // 40 more\n]\n'
    fails 1 'may stand for more items'
    with "$ROWS" '{"errors": [], "data": null}\n'
    fails 1 'holds no table'
}

@test "a closing tag of reasoning is text when the data goes on after it" {
    local text
    for text in None. 'a: b' '<answer>'; do
        with "$ROWS" "items[2]:\n  - line: 1\n    issue: </think>$text\n  - line: 2\n    issue: b\n"
        reads '[{"line":1,"issue":"</think>'"$text"'"},{"line":2,"issue":"b"}]'
    done
    with "$TEXTS" 'note: </think>None\nwhy: x\nanswer: y\n'
    reads '{"note":"</think>None","why":"x","answer":"y"}'
}

@test "a quote, a closing fence or the schema shows that a remark is one" {
    local reply case
    for reply in 'why: x\nanswer: "y z"\n' '```toon\nwhy: x\nanswer: y z\n```\n' \
        '<answer>\nwhy: x\nanswer: y z\n</answer>\n' '{"why": "x", "answer": "y z"}\n'; do
        with "$TEXTS" "$reply\nI hope that helps.\n"
        reads '{"why":"x","answer":"y z"}'
    done
    for case in '"type": "integer"=7' '"enum": ["ok"]=ok' '"format": "date"=2026-05-01' '"pattern": "^[A-Z]+$"=AB'; do
        with "{\"properties\": {\"v\": {${case%=*}}}}" "v: ${case#*=}\nI hope that helps.\n"
        [ "$status" -eq 0 ]
        [ "$(jq -r .v <<<"$output")" = "${case#*=}" ]
    done
    for case in '"maxLength": 3' '"pattern": "^[A-Z]"'; do
        with "{\"properties\": {\"v\": {$case}}}" 'v: AB\nI hope that helps.\n'
        fails 1 'may be the rest of'
    done
}

@test "paragraphs and code before a later field are joined" {
    local text
    for text in 'It is ten.\n\nIt says so.' 'Steps:\n1. Stop\nStep 2: go' 'Run it:\n\n```yaml\na: 1 # b\n```'; do
        with "$TEXTS" "why: $text\n\nanswer: Ten.\n"
        reads "{\"why\":\"$text\",\"answer\":\"Ten.\"}"
    done
    with "$TEXTS" 'why:\nIt is ten.\n\nIt says so.\nanswer: Ten.\n'
    reads '{"why":"It is ten.\n\nIt says so.","answer":"Ten."}'
    for text in 'Ada\n\nI looked it up.' 'It is ten.\n\nAnd the answer:' 'It is ten.\nscore: 9' 'It is ten.\n# Answer'; do
        with "$TEXTS" "why: $text\nanswer: Ten.\n"
        fails 1 'may be the rest of'
    done
}

@test "a row whose text may go on is not certain" {
    local reply
    for reply in '  1|Slow\n  2|Not closed\n\nSee line 3 too.' '  2|Not closed\n  Nor flushed\n  1|Slow'; do
        with "$ROWS" "items[2|]{line|issue}:\n$reply\n"
        fails 1 'not whole' 'issue is not in quotes'
        with "$ROWS" "items[2|]{line|issue}:\n$reply\n" --partial
        reads '[{"line":1,"issue":"Slow"}]'
    done
    given 'r[2]{id,text}:\n  1,a\n  2,It is not closed\n\nNor flushed.\n' toon-decode --reply
    fails 1 'text is not in quotes'
    with "$ROWS" 'items[2|]{issue|line}:\n  Slow|1\nSee a|2\n  Leak|3\n'
    fails 1 'not indented as the rows are'
}

@test "a line that may be an entry is not lost as a comment or a remark" {
    local reply
    for reply in '#a: 1\nb: 2' 'b: 2\n#a: 1' 'Paris: 3\nThe Hague: 5' 'The Hague: 5\nParis: 3'; do
        with '{"type": "object", "additionalProperties": {"type": "integer"}}' "$reply\n"
        fails 1 'not whole: dropped a line'
    done
    given '```\nrooms:\n  #general: all\n  dev: us\n```\n' toon-decode --reply
    fails 1 ':3:3: the reply is not whole'
    with "$ROWS" 'items[1|]{issue|line}:\n  # Leak\n  in main|3\n'
    fails 1 'not whole: dropped a line'
    with "$TEXTS" '# Result: good\nwhy: "x"\n# the answer: short\nanswer: "y"\n# end\n'
    reads '{"why":"x","answer":"y"}'
}

@test "an empty final answer withdraws the draft" {
    local schema draft final
    for schema in "$ROWS" "{\"properties\": {\"items\": $ROWS}}"; do
        for draft in "$DRAFT" '[{"line": 12, "issue": "Not closed"}]\n'; do
            for final in 'No:\n[]' 'No.\n\nitems[0]:' 'No.\n{"items": []}'; do
                with "$schema" "$draft$final\n"
                fails 1 'not whole'
                with "$schema" "$draft$final\n" --partial
                [ "$status" -eq 0 ]
                [[ $output == '[]' || $output == '{"items":[]}' ]] || show_result
            done
            for final in 'Final answer: []' 'so it is `[]`.'; do
                with "$schema" "$draft$final\n" --partial
                fails 1 'may withdraw the answer'
            done
        done
    done
}

@test "an example after an empty answer is not the answer" {
    local empty
    for empty in '[]' 'items[0]:' 'Nothing found: []'; do
        with "$ROWS" "$empty\n\nA finding would be:\n$DRAFT"
        fails 1 'dropped an empty answer'
    done
    with "$ROWS" '[]\n\nA finding looks like [{"line": 1, "issue": "x"}].\n' --partial
    reads '[]'
}

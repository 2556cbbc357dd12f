#!/usr/bin/env bats
# toon-decode --facts on what models write. In the results, a fact is its cells between tildes.
# shellcheck disable=SC2154,SC2016 # bats' run sets status, output and stderr; backticks are text

load helpers

FIELDS='{title|summary|source|tags|relevance_score}'
A='Pin versions|Pin them.|review|deps,ci|0.85'
B='Close files|Close them.|commit|io|0.75'
READ_A='Pin versions~Pin them.~review~deps;ci~0.85'
READ_B='Close files~Close them.~commit~io~0.75'
TWO="facts[2|]$FIELDS:"
ONE="facts[1|]$FIELDS:"
COMMAS='facts[1]{title,summary,source,tags,relevance_score}:'

# reads REPLY FACT...: the reply gives just these facts.
reads() {
    local reply=$1 got
    shift
    given "$reply" toon-decode --facts --partial -c
    got=$(jq -r '.[] | .tags |= join(";") | map(tostring) | join("~")' <<<"$output")
    [[ $status -eq 0 && $got == "$(printf '%s\n' "$@")" ]] ||
        { printf 'reply: %b\ngot: %s\n' "$reply" "$got" && show_result; }
}

# row ROW FACT: the row, under a good one, gives this fact.
row() {
    reads "$TWO\n  $A\n  $1\n" "$READ_A" "$2"
}

# drops ROW REASON: the row is reported, and the good one after it is kept.
drops() {
    reads "$TWO\n  $1\n  $A\n" "$READ_A"
    says ":2:3: warning: dropped a row: $2"
}

refuses() {
    given "$1" toon-decode --facts
    fails 1 "$2"
}

@test "a clean table gives typed facts and says nothing" {
    given "$ONE\n  $A\n" toon-decode --facts -c
    gives '[{"title":"Pin versions","summary":"Pin them.","source":"review","tags":["deps","ci"],"relevance_score":0.85}]'
}

@test "valid TOON is read silently with each delimiter, and as a list" {
    local facts='[{"title":"404: a|b, \"c\"","summary":"C:\\x\n\t日本 🙂","source":"docs","tags":"a,2038","relevance_score":1}]'
    local delimiter expected
    expected=$(jq -c '.[].tags |= split(",")' <<<"$facts")
    for delimiter in comma tab pipe; do
        run --separate-stderr toon-decode --facts -c < <(toon-encode -d $delimiter <<<"$facts")
        [[ $status -eq 0 && $output == "$expected" && -z $stderr ]] || show_result
        run --separate-stderr toon-decode --facts -c \
            < <(toon-encode -d $delimiter --name lessons <<<"$expected")
        [[ $status -eq 0 && $output == "$expected" && -z $stderr ]] || show_result
    done
}

@test "each repair and each dropped row is one line with its place" {
    given "Sure:\nfacts[N|]$FIELDS:\n  T|S.|web|[a]|85%\n  T|S.|web|a|high\n" toon-decode --facts --partial
    [ "$status" -eq 0 ]
    [ "$stderr" = "toon-decode: <stdin>:1:1: note: other text before the table
toon-decode: <stdin>:3:3: note: brackets or quotes in a list
toon-decode: <stdin>:3:3: note: a fraction is not a plain number
toon-decode: <stdin>:4:3: warning: dropped a row: relevance_score 'high' is not a number from 0 to 1
toon-decode: <stdin>:2:1: note: the header has no count, and there are 2" ] || show_result
}

@test "fences, prose and thinking around the table are left out" {
    local table="$TWO\n  $A\n  $B" reply
    for reply in "\`\`\`toon\n$table\n\`\`\`" "\`\`\`\n$table\n" "~~~ text\n$table\n~~~\nDone." \
        "Here are the facts:\n$table\nLet me know, if you want more." "Here you go: $table\n" \
        "$table\nNote: I scored high | low by impact.\n" "<facts>\n$table\n</facts>" \
        "$table\n\n- Scores: high | medium | low map to 0.9 | 0.7 | 0.5\n" \
        "<thinking>\n$ONE\n  Draft|No.|web|x|0.9\n</thinking>\n$table\n" \
        "$table\n<think>\n$ONE\n  Draft|No.|web|x|0.9\n</think>\n" "<think>\nhm</think>$table\n" \
        "$table\n\nI used this format:\nfacts[N|]$FIELDS:\n" "## Facts\n\n$table\n\n---\n" \
        "$table\n\n| Kept | Skipped |\n|---|---|\n| 2 | 1 |\n" "$table\n\`\`\`\n" \
        "$TWO\n\`\`\`\n  $A\n  $B\n\`\`\`\n" "$table\`\`\`" "\`\`\`$table\n\`\`\`\n"; do
        reads "$reply" "$READ_A" "$READ_B"
        says 'note: ' || { echo "$reply" && false; }
    done
}

@test "a header is read however it is dressed, counted or delimited" {
    local header
    for header in "**$TWO**" "\`$TWO\`" "### $TWO" "**facts**[2|]$FIELDS:" "facts[2|] $FIELDS" \
        "facts[N|]$FIELDS:" "facts[1|]$FIELDS:" "facts[99999999999999999999999|]$FIELDS:" \
        "facts[0|]$FIELDS:" "facts[#2]$FIELDS:" "facts[]$FIELDS:" "facts$FIELDS:" 'facts[2|]:' \
        'facts[2]{title, summary, source, tags, relevance_score}:' "Extracted facts[2|]$FIELDS:" \
        'facts[2\t]{title\tsummary\tsource\ttags\trelevance_score}:' "- facts[N|]$FIELDS:" \
        'facts[2|]{Title|SUMMARY|Source|Tags|Relevance Score}:' 'facts:' \
        'facts[2]{|title|summary|source|tags[]|score (0-1)|}:' \
        'insights[2|]{title|description|source|keywords|score}:' \
        'title|summary|source|tags|relevance_score' "$TWO\n  title|summary|source|tags|score"; do
        reads "$header\n  $A\n  $B\n" "$READ_A" "$READ_B"
        says 'note: '
    done
    reads "$TWO $A\n  $B\n" "$READ_A" "$READ_B"
    says ":1:$((${#TWO} + 2)): note: a row is not indented"
    reads "$TWO\n  ${A//|/\\t}\n  ${B//|/\\t}\n" "$READ_A" "$READ_B"
}

@test "indentation, blank lines, line ends and encodings do not matter" {
    local reply
    for reply in "$TWO\n$A\n$B" "$TWO\n    $A\n $B\n" "$TWO\n\t$A\n\t$B\n" "$TWO\n$A\n     $B\n" \
        "$TWO\n\n  $A\n\n\n  $B\n" "facts[N|]$FIELDS:\n$A\n\n$B\n" "    $TWO\n  $A\n  $B\n" \
        "$TWO\r\n  $A\r\n  $B\r\n" "$TWO\r  $A\r  $B\r" "\xEF\xBB\xBF$TWO\n\xC2\xA0 $A\n  $B  \n" \
        "$TWO\n  ${A//|/ | }\n  ${B//|/ | }\n" "$TWO\n  $A|\n  |$B|\n"; do
        reads "$reply" "$READ_A" "$READ_B"
    done
    printf '%s\n  %s\n' "$ONE" "$A" >plain.txt
    iconv -f UTF-8 -t UTF-16 plain.txt >wide.txt
    same "$(toon-decode --facts wide.txt)" "$(toon-decode --facts plain.txt)"
}

@test "bullets and numbers go only when every row has one" {
    reads "$TWO\n  - $A\n  - $B\n" "$READ_A" "$READ_B"
    reads "$TWO\n1. $A\n2) $B\n" "$READ_A" "$READ_B"
    reads "> $TWO\n>   $A\n>   $B\n" "$READ_A" "$READ_B"
    reads "* $A\n• $B\n" "$READ_A" "$READ_B"
    reads "$ONE\n  404. Gone|S.|web|a|1\n" '404. Gone~S.~web~a~1'
    row '- is stdin|S.|web|a|1' '- is stdin~S.~web~a~1'
}

@test "columns may be reordered, added, or lack the source and the tags" {
    reads 'facts[1|]{score|tags|summary|title|source}:\n  0.5|a|In a | b.|T|web\n' 'T~In a | b.~web~a~0.5'
    reads 'facts[1|]{title|type|summary|relevance_score}:\n  T|gotcha|S.|0.5\n' 'T~S.~unknown~~0.5~gotcha'
    reads 'facts[1|]{title|description|summary|score}:\n  T|D.|S.|0.5\n' 'T~S.~unknown~~0.5~D.'
    refuses 'facts[1|]{title|summary|source|tags}:\n  T|S.|web|a\n' "no column 'relevance_score'"
    refuses "x[1|]{a|b|c|d|e}:\n  $A\n" "1:1: the table has no column 'title'"
    refuses "| A | B | C | D | E |\n|-|-|-|-|-|\n|$A|\n" "no column 'title'"
    refuses 'facts[1|]{title|Title|summary|score}:\n  a|b|c|1\n' "two columns named 'Title'"
}

@test "rows with no header need a known source" {
    reads "Facts:\n$A\nbroken|row\n$B\nThat is all.\n" "$READ_A" "$READ_B"
    reads 'T,S.,review_security,"a,b",0.5\n' 'T~S.~review_security~a;b~0.5'
    refuses 'a|b|c|d|0.5\n' 'the reply holds no table'
}

@test "the last table wins, unless an earlier one is named facts" {
    reads "$ONE\n  $A\n$ONE\n  $B\n" "$READ_B"
    reads "$ONE\n  $A\nskipped[1|]$FIELDS:\n  $B\n" "$READ_A"
    reads "$ONE\n  $A\nstats[1]{kept,seen}:\n  1,4\n" "$READ_A"
    reads "$ONE\n  $A\nOn reflection:\nfacts[0|]$FIELDS:\n"
    reads "$A\n\nSorry, I meant:\n\n$B\n" "$READ_B"
    refuses "$ONE\n  $A\nCorrected:\n$ONE\n  Close files|Close th" '4:1: the table has no usable row'
    reads "$ONE\n  $A\n\nToo weak to keep:\n$B\n" "$READ_A"
    says ':5:1: warning: dropped a row: it stands apart'
    reads "$ONE\n  $A\nMore facts:\nUse timeouts | One slow host. | unknown | http | 0.8\n" "$READ_A"
    says ':4:1: warning: dropped a row'
}

@test "a table that is set aside is named, and its rows are counted" {
    given "$TWO\n  $A\n  $B\nAnd:\n$ONE\n  $B\n" toon-decode --facts --partial --report report.json
    [ "$status" -eq 0 ]
    says ':1:1: warning: dropped a table: the answer is taken to be the one on line 5'
    [ "$(jq -c '[.rows, .dropped, .complete]' report.json)" = '[1,2,false]' ]
}

@test "the backslashes of a quoted Windows path are text" {
    local path
    for path in 'C:\\temp\\new' '%APPDATA%\\npm' '.\\tools\\run'; do
        row "T|\"Run $path | more\"|web|a|1" "T~Run ${path//\\\\/\\} | more~web~a~1"
    done
    row 'T|"Steps:\\tone"|web|a|1' $'T~Steps:\tone~web~a~1'
}

@test "punctuation and quotes in a cell are text" {
    row 'Note: a: b|See http://x/y: it is 1:2.|web|a|1' 'Note: a: b~See http://x/y: it is 1:2.~web~a~1'
    row '#define X|-O2 and {a} [b].|web|c++|1' '#define X~-O2 and {a} [b].~web~c++~1'
    row '# is a comment|S.|web|a|1' '# is a comment~S.~web~a~1'
    row 'x[2]{a,b}: is a header|S.|web|a|1' 'x[2]{a,b}: is a header~S.~web~a~1'
    row '"a" is not "b"|A 5" disk.|web|a|1' '"a" is not "b"~A 5" disk.~web~a~1'
    row 'T|"Say "a|b" and "c"."|web|a|1' 'T~Say "a|b" and "c".~web~a~1'
    row 'T|""Latest" is vague"|web|a|1' 'T~"Latest" is vague~web~a~1'
    row 'T|"A 5" disk."|web|a|1' 'T~A 5" disk.~web~a~1'
    row 'T|"Match \\d+ in \\"x\\"."|web|a|1' 'T~Match \d+ in "x".~web~a~1'
    row 'T|Use C:\\new\\|web|a|1' 'T~Use C:\new\~web~a~1'
    row '<think></think> leaks|S.|web|a|1' '<think></think> leaks~S.~web~a~1'
    row '1.50|true|null|null|1' '1.50~true~unknown~~1'
    row 'T|S.|||0.5' 'T~S.~unknown~~0.5'
    reads "$ONE\n  # $B\n  $A\n" "$READ_A"
}

@test "a delimiter that shows itself to be text stays in its cell" {
    row 'Avoid curl | sh|Run a | b | c.|web|a|1' 'Avoid curl | sh~Run a | b | c.~web~a~1'
    row 'T|Write cd x || exit.|web||1' 'T~Write cd x || exit.~web~~1'
    row 'T|Write a||b.|web|a|1' 'T~Write a||b.~web~a~1'
    row 'T|Match `a|b` or (c|d).|web|a|1' 'T~Match `a|b` or (c|d).~web~a~1'
    row 'T|Match A\\|B.|web|a|1' 'T~Match A|B.~web~a~1'
    row 'T | Match a|b. | web | a | 1' 'T~Match a|b.~web~a~1'
    row 'T|Run a | b.|docs|a|1' 'T~Run a | b.~docs~a~1'
    row 'T|S.|review|web|css|1' 'T~S.~review~web;css~1'
    reads "$COMMAS\n  T,One, two and three.,web,a,b,0.5\n" 'T~One, two and three.~web~a;b~0.5'
    reads "$COMMAS\n  T,S.,web,[\"a\", \"b\"],0.5\n" 'T~S.~web~a;b~0.5'
    reads "$COMMAS\n  T, S., web, a, 0.5\n" 'T~S.~web~a~0.5'
}

@test "lists and fractions may be spelled in other ways" {
    local tags score
    for tags in '[a, b]' '["a","b"]' "['a', 'b']" '"a","b"' '"[a,b]"' 'a, b,' '`a`, `b`'; do
        row "T|S.|web|$tags|1" 'T~S.~web~a;b~1'
    done
    row 'T|S.|web|[]|1.0' 'T~S.~web~~1'
    row 'T|S.|web|[[nodiscard]]|1' 'T~S.~web~[[nodiscard]]~1'
    for score in 7% '7 %' .07 '"0.07"' '**0.07**' 0.070 7e-2; do
        row "T|S.|web|a|$score" 'T~S.~web~a~0.07'
    done
}

@test "a row may go on over several lines" {
    reads "$TWO\n  T|One\n    two\n    three.|web|a|1\n  $A\n" 'T~One two three.~web~a~1' "$READ_A"
    reads "$TWO\n  T|One\ntwo.|web|a|1\n  $A\n" 'T~One two.~web~a~1' "$READ_A"
    reads "$TWO\n  T|\n    Run a | b.|web|a|1\n  $A\n" 'T~Run a | b.~web~a~1' "$READ_A"
    reads "$TWO\n  Long\n    title|S.|web|a|1\n  $A\n" "$READ_A"
}

@test "an ambiguous or mistyped row is dropped, and the others are kept" {
    local score
    drops 'a|b|c|web|x|1' 'it has 6 cells for 5 columns'
    drops 'T|One of commit|review|web|review|x|1' 'it has 7 cells'
    drops 'T|S.|web|gotcha|a,b|1' 'it has 6 cells'
    drops 'T|S.|web|a|0.8|0.9' 'it has 6 cells'
    drops 'T|S.|web|a|0.9 U|V.|web|b|0.8' 'it has 9 cells'
    drops 'T|S.|web|0.9' 'it has 4 cells'
    drops 'T|S.' 'it has 2 cells'
    drops 'T|Run a | b.|web|1' 'its cells do not seem'
    drops '`T|S.|web|a|1`' 'relevance_score'
    drops 'T|Half|web|a|1\n    the rest.' 'line 3 is broken'
    drops 'T|S.|a|web|1' 'its cells do not seem'
    drops 'Run a | b.|web|a|1' 'its cells do not seem'
    drops 'T|"Never closed.|web|a|1' 'a quote is not closed'
    drops 'T|"Say ""hi"" now."|web|a|1' 'a quoted cell is escaped only in part'
    drops 'T|S.|web|["a,b"]|1' 'a quote in a list is not closed'
    drops '|S.|web|a|1' 'title is empty'
    drops 'T|""|web|a|1' 'summary is empty'
    drops 'T|caf\xE9|web|a|1' 'it is not UTF-8'
    drops 'T|a\0b|web|a|1' 'summary holds U+0000'
    drops '<title>|<2-3 sentences>|review|a,b|0.85' "it is the prompt's template"
    drops 'title|summary|review|a,b|0.85' "it is the prompt's template"
    for score in '' 0. 8 -0.1 1.00000000000000000001 101% 8/10 0,9 0.8-0.9 '0.9 (high)' NaN; do
        drops "T|S.|web|a|$score" 'relevance_score'
    done
}

@test "the list form loses only its faulty items" {
    local item='  - title: 404\n    summary: Use a: b | c.\n    source: web\n'
    local fact='404~Use a: b | c.~web~a;b~0.85'
    reads "facts[N]:\n$item    tags[3]: a,b\n    relevance_score: 0.85\nDone.\n" "$fact"
    reads "facts:\n$item    Tags[2]: a,b\n    Score: 85%\n$item" "$fact"
    says ':7:3: warning: dropped a row: relevance_score is missing'
    reads "facts[2]:\n$item    wrapped\n    score: 1\n$item    tags: [a, b]\n    score: 0.85\n" "$fact"
    reads "facts[3]:\n  - x\n$item    tags: a,b\n    score: 0.85\n" "$fact"
    reads "facts:\n$item    tags:\n      - a\n      - b\n    score: 0.85\n" "$fact"
    refuses "facts[2]:\n$item    score: 0.8" 'the reply stops inside it'
}

@test "a blank reply or an empty table gives no facts" {
    local reply
    for reply in '' ' \n\n' 'facts: []' 'facts[0]:' '[]' "facts[0|]$FIELDS:" '# extracted_facts\n' \
        '# extracted_facts\ntitle | summary | source | tags | relevance_score\n' \
        '| title | summary | source | tags | relevance_score |\n|-|-|-|-|-|\n'; do
        given "$reply" toon-decode --facts --partial -c
        gives '[]'
    done
    reads "\`\`\`\nfacts[0|]$FIELDS:\n\`\`\`\nNothing here, sorry.\n"
    reads "facts[0|]$FIELDS:\n\nNo facts scored 0.6 | higher.\n"
    reads "facts[0|]$FIELDS:\n  (none)\n"
    reads "facts[N|]$FIELDS:\n"
}

@test "JSON, prose, errors and tables with no usable row are refused" {
    refuses '[{"title":"a|b|review|c|0.9","summary":"T|S.|web|a|0.9"}]' '1:1: the reply is JSON'
    refuses '```json\n{\n  "facts": []\n}\n```\n' '2:1: the reply is JSON'
    refuses '[\n  "T|S.|web|a|0.9",\n  "T|S.|web|a|0.9"\n]\n' 'the reply is JSON'
    refuses '[\n  {"summary": "Run a|b|review|c|0.9' 'the reply is JSON'
    refuses "facts[N|]$FIELDS:\n[{\"title\":\"T\"}]\n" '2:1: the reply is JSON'
    refuses "I can't help with that.\n" '1:1: the reply holds no table'
    refuses 'Error: overloaded\nerrors[0]:\n' 'the reply holds no table'
    refuses '<thinking>\nLet me see' 'the reply holds no table'
    refuses '```\n```\n' 'the reply holds no table'
    refuses "$TWO\n" 'the table has no usable row'
    refuses "I cannot fill in facts[N|]$FIELDS\nas there is no text.\n" 'no usable row'
    refuses "$ONE\n  T|S.|web|a|high\n" 'the table has no usable row'
}

@test "a refused file is left for the next command" {
    echo '[{"title":"T"}]' >reply.txt
    run --separate-stderr bash -c '{ toon-decode --facts || jq -c .; } <reply.txt'
    [ "$status" -eq 0 ]
    [ "$output" = '[{"title":"T"}]' ]
}

@test "a fact over 64 KiB is dropped, and a reply over 8 MiB is refused" {
    drops "T|$(head -c 65536 /dev/zero | tr '\0' x)|web|a|1" 'it passes the limit of 64 KiB'
    head -c $((8 << 20)) /dev/zero | tr '\0' ' ' >reply.txt
    run --separate-stderr toon-decode --facts reply.txt
    gives '[]'
    echo >>reply.txt
    run --separate-stderr toon-decode --reply reply.txt
    fails 1 'the reply is longer than the limit of 8 MiB'
}

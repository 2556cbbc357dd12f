#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016,SC2030,SC2031 # bats sets the results; inner shells expand

load helpers

# fact TITLE [SCORE [MORE]]
fact() {
    printf '{"title":"%s","summary":"About %s.","source":"review","tags":["t"],"relevance_score":%s%s}\n' \
        "$1" "$1" "${2:-0.8}" "${3:+,$3}"
}

# many PREFIX COUNT
many() {
    jq -nc --arg prefix "$1" --argjson count "$2" \
        'range($count) | { title: "\($prefix) \(.)", summary: ("long " * 200), relevance_score: 1 }'
}

store() {
    run --separate-stderr fact-store "$@"
}

titles() {
    jq -r .title "${1:-kb}/entries.jsonl" | paste -s -d ' ' -
}

@test "a fact is stamped, appended and printed" {
    TZ=XXX-5:30 store kb < <(fact one 0.85 '"ticket":12345678901234567890')
    [[ $status -eq 0 && -z $stderr ]]
    same "$(jq -c '.[]' <<<"$output")" "$(jq -c . kb/entries.jsonl)"
    hex='[0-9a-f]'
    line='^\{"title":"one","summary":"About one.","source":"review","tags":\["t"\],"relevance_score":0.85,'
    line+="\"ticket\":12345678901234567890,\"id\":\"$hex{8}-$hex{4}-4$hex{3}-[89ab]$hex{3}-$hex{12}\","
    line+='"found_date":"[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:]{8}\+05:30","auto_extracted":true\}$'
    grep -Eq "$line" kb/entries.jsonl
    [ "$(echo kb/*)" = 'kb/entries.jsonl kb/timeline.txt' ]
}

@test "the stamps cannot be supplied, and each id is new" {
    fact-store kb < <(fact a 1 '"id":"mine","auto_extracted":false,"found_date":"never"' && many b 200)
    [ "$(jq -r .id kb/entries.jsonl | sort -u | wc -l)" -eq 201 ]
    run ! grep -E 'mine|never|false' kb/entries.jsonl
}

@test "an array, one object and several of either are read" {
    fact-store kb < <(echo "[$(fact a),$(fact b)] $(fact c) [$(fact d)]")
    [ "$(titles)" = 'a b c d' ]
}

@test "scores of 0.6 and up are kept, unless the setting or the option says otherwise" {
    fact-store kb < <(fact low 0.59 && fact edge 0.6)
    FACT_MIN_SCORE=0 fact-store kb < <(fact zero 0)
    FACT_MIN_SCORE=0 fact-store --min-score 0.9 kb < <(fact middle 0.8 && fact high 0.9)
    [ "$(titles)" = 'edge zero high' ]
    for score in 1.5 -1 nan 0,6 0x1 ''; do
        store --min-score "$score" kb
        fails 2 '--min-score takes a number from 0 to 1'
    done
    FACT_MIN_SCORE=high store kb
    fails 2 "FACT_MIN_SCORE takes a number from 0 to 1, such as 0.6, not 'high'"
}

@test "with nothing to store, nothing is created" {
    store kb <<<'[]'
    gives '[]'
    store kb < <(fact low 0.1)
    gives '[]'
    [ ! -e kb ]
}

@test "a repeat is skipped, in one input or across two, however the old entry is spelled" {
    mkdir kb
    printf '{\n  "summary": " About caf\\u00e9.",\n  "title": "caf\\u00e9"\n}\n' >kb/entries.jsonl
    fact-store kb < <(fact café && fact a && fact a 0.9)
    store kb < <(fact a)
    gives '[]'
    fact-store kb <<<'{"title":"a","summary":"Another.","relevance_score":1}'
    [ "$(titles)" = 'café a a' ]
    [ "$(wc -l <kb/timeline.txt)" -eq 2 ]
}

@test "what is no fact is dropped by name, and the rest is stored" {
    deep=$(printf '[%.0s' {1..101})1$(printf ']%.0s' {1..101})
    store kb < <(echo 7 && fact '' && fact big 1.01 && fact text '"0.9"' && fact good &&
        fact huge 1 "\"pad\":\"$(printf '%70000s' '')\"" && fact deep 1 "\"x\":$deep")
    [ "$status" -eq 0 ]
    says 'record 1: it is not an object' 'record 2: title is empty' \
        'record 3: relevance_score is not a number from 0 to 1' 'record 4: relevance_score' \
        'record 6: it passes the limit of 64 KiB' 'record 7: it nests deeper than 100 levels'
    [ "$(titles)" = good ]
}

@test "input with no fact, or that is not JSON, is rejected and stores nothing" {
    store kb <<<'{"error":"overloaded"}'
    fails 1 'title is missing' '<stdin>: no record is a fact'
    store kb </dev/null
    fails 1 'the input is empty'
    store kb < <(fact a && echo '{"title":')
    fails 1 '<stdin>:3:1: the input ends'
    [ ! -e kb ]
}

@test "the timeline gets one line for each storing" {
    fact-store --type commit --focus $'two\nlines' kb < <(fact a 0.7 && fact b 0.9)
    fact-store kb < <(fact c 1)
    [ "$(sed -E 's/^[01][0-9]-[0-3][0-9] [0-2][0-9]:[0-5][0-9] /DATE /' kb/timeline.txt)" = \
        $'DATE | commit | two lines (2 facts, score: 0.80)\nDATE | review | general (1 facts, score: 1.00)' ]
}

@test "a timeline that cannot be written fails, but the facts are stored and printed" {
    mkdir -p kb/timeline.txt && : >kb/entries.jsonl
    store kb < <(fact a)
    [[ $status -eq 3 && $(jq -r '.[].title' <<<"$output") == a && $(titles) == a ]]
    says 'kb/timeline.txt: cannot write'
}

@test "old bytes stay, and a torn last line does not swallow a new fact" {
    for torn in '{"title":"to' '{"title":"x","tags":[' '{"title":' $'{"title":"\xc3' '{"whole":1}'; do
        rm -rf kb && mkdir kb
        printf '\xef\xbb\xbf{"old":1.50}\r\n\nnot json\n%s' "$torn" | tee before >kb/entries.jsonl
        fact-store kb < <(fact new)
        store kb < <(fact new)
        gives '[]'
        head -c "$(wc -c <before)" kb/entries.jsonl | cmp - before
        [ "$(tail -n 1 kb/entries.jsonl | jq -r .title)" = new ]
        [ "$(wc -l <kb/entries.jsonl)" -eq 5 ]
    done
}

@test "a full disk leaves the store as it was" {
    fact-store kb < <(fact a)
    printf '{"torn' >>kb/entries.jsonl
    cp -R kb before
    many b 20 >input
    run --separate-stderr bash -c 'ulimit -f 4; fact-store kb <input'
    fails 3 'kb/entries.jsonl: cannot write the store: File too large'
    diff -r kb before
}

@test "a store that cannot be written, or output that cannot, is status 3" {
    mkdir -p kb/entries.jsonl device && : >file && ln -s /dev/null device/entries.jsonl
    store kb < <(fact a)
    fails 3 'cannot write the store: Is a directory'
    store file/kb < <(fact a)
    fails 3 'Not a directory'
    store device < <(fact a)
    fails 3 'it is not a regular file'
    fact a >input
    run --separate-stderr bash -c 'fact-store other <input >&-'
    fails 3 'cannot write the output'
    [ "$(titles other)" = a ]
}

@test "a UTF-16 store is left alone, with the way out" {
    mkdir kb && printf '\xff\xfe{\0}\0' | tee before >kb/entries.jsonl
    store kb < <(fact a)
    fails 1 'the store is UTF-16' iconv
    cmp before kb/entries.jsonl
}

@test "the store is DIR itself when it has entries, has the name, or is named and empty" {
    mkdir -p .claude empty full/.knowledge-db holder && touch holder/entries.jsonl full/.knowledge-db/x
    for directory in holder full/.knowledge-db empty missing/deeper; do
        store --locate "$directory//"
        gives "$directory"
    done
    cd empty
    store --locate
    gives "$(cd -P .. && pwd)/.knowledge-db"
}

@test "otherwise it is in the nearest project, and settings in HOME mark none" {
    for marker in .knowledge-db .serena .claude; do
        mkdir -p "p$marker/$marker" "p$marker/src/deep" .claude
        fact-store "p$marker/src" < <(fact "$marker")
        [ "$(titles "p$marker/.knowledge-db")" = "$marker" ]
    done
    mkdir -p "$HOME/.claude" "$HOME/.serena" "$HOME/notes" && cd "$HOME/notes"
    store < <(fact a)
    fails 1 'no store' 'mkdir .knowledge-db'
    mkdir "$HOME/.knowledge-db"
    fact-store < <(fact a)
    [ "$(titles "$HOME/.knowledge-db")" = a ]
}

@test "--check counts entries and damage" {
    store --check kb
    gives '{"entries":0,"damaged":0}'
    fact-store kb < <(fact a && fact b)
    echo '{"torn' >>kb/entries.jsonl
    store --check kb
    [[ $status -eq 1 && $output == '{"entries":2,"damaged":1}' ]]
    says 'kb/entries.jsonl:3:2: warning: skipped a damaged line'
}

@test "a writer waits for the lock on entries.jsonl, and follows a file replaced meanwhile" {
    needs flock
    mkdir kb && : >kb/entries.jsonl
    exec 8>>kb/entries.jsonl
    flock 8
    fact a >input
    fact-store kb <input >/dev/null 8>&- &
    eventually is_blocked $! fact-store
    [ ! -s kb/entries.jsonl ]
    fact replaced >kb/new && mv kb/new kb/entries.jsonl
    exec 8>&-
    wait $!
    [ "$(titles)" = 'replaced a' ]
}

@test "writers at once on a new store lose and double nothing" {
    mkdir .claude
    writers=()
    for i in {1..50}; do
        { fact shared && fact "own$i"; } | fact-store kb >"out$i" &
        writers+=($!)
    done
    for writer in "${writers[@]}"; do wait "$writer"; done
    [ "$(jq -r .title kb/entries.jsonl | sort -u | wc -l)" -eq 51 ]
    same "$(jq -c '.[]' out* | sort)" "$(jq -c . kb/entries.jsonl | sort)"
    [[ $(wc -l <kb/entries.jsonl) -eq 51 && $(wc -l <kb/timeline.txt) -eq 50 ]]
}

@test "a writer killed in the middle of its write leaves whole lines" {
    many big 8000 >input
    for _ in 1 2 3; do
        rm -rf kb
        fact-store kb <input >/dev/null &
        while [ ! -s kb/entries.jsonl ] && kill -0 $!; do :; done
        kill -KILL $! || :
        wait $! || :
        fact-store kb < <(fact after) >/dev/null
        store --check kb
        gives '{"entries":8001,"damaged":0}'
    done
}

@test "entries of any shape pass through TOON and back unchanged" {
    mkdir kb
    cat >kb/entries.jsonl <<'END'
{"title":"old","key_concepts":["a","b"],"problem_solved":null,"id":9007199254740993}
{"url":"https://example.org/a|b","nested":{"list":[{"x":0.1},[]],"empty":{}},"title":"- 007"}
END
    fact-store kb < <(fact 'a \"quoted\", odd: é\n#title' && fact true)
    toon-encode -s kb/entries.jsonl | toon-decode -l | cmp - kb/entries.jsonl
}

@test "a fact that differs only in spacing, a first capital or the final stop is a repeat" {
    for summary in 'Élan matters. Use it.' 'élan  matters.\n use it' ' Élan\u00a0matters. Use it。'; do
        echo "{\"title\":\"T\",\"summary\":\"$summary\",\"relevance_score\":1}"
    done | fact-store kb
    [ "$(titles)" = T ]
}

@test "any other difference may be a correction, and is stored" {
    summaries=('Remove /build' 'Remove ./build' 'Remove . /build' 'Remove build/' 'Pass -d' 'Pass -D' 'Pass --d'
        'Cap 1 Mb' 'Cap 1 MB' 'MB wins' 'mB wins' 'git add' 'git add .' 'git add ..' 'Use a_b' 'Use a-b' 'Use ab'
        'Use a b' 'Makefile.am is read' 'makefile.am is read' 'Set e.g. Debug' 'Set e.g. debug' 'No, go' 'No go' 'No go?')
    printf '%s\n' "${summaries[@]}" | jq -R '{ title: "T", summary: ., relevance_score: 1 }' | fact-store kb
    [ "$(jq -r .summary kb/entries.jsonl)" = "$(printf '%s\n' "${summaries[@]}")" ]
}

@test "--import copies entries with their stamps, and only once" {
    fact a 0.1 | fact-store --min-score 0 --origin there first
    for _ in 1 2; do fact-store --list first | fact-store --import --origin here second; done
    cmp first/entries.jsonl second/entries.jsonl
}

@test "a fact is normalised, with its other fields last" {
    fact-store kb <<<'{"x":1,"relevance_score":0.7,"tags":[2038," a "],"source":" ","summary":"S ","title":"T"}'
    [[ $(<kb/entries.jsonl) == '{"title":"T","summary":"S","source":"unknown","tags":["2038","a"],"relevance_score":0.7,"x":1,'* ]]
}

@test "tags are split at Chinese and Japanese commas too" {
    [ "$(fact-store kb <<<'{"title":"T","summary":"S","tags":"甲，乙、c","relevance_score":1}' | jq -c '.[].tags')" = '["甲","乙","c"]' ]
    [ "$(toon-decode --facts <<<'T|S|web|甲，乙、c|1' | jq -c '.[].tags')" = '["甲","乙","c"]' ]
}

@test "a store of version 1 is listed whole, and --forget removes one entry and no other byte" {
    cp -R "$ROOT/tests/data/store-1" kb
    fact-store --list kb | cmp - kb/entries.jsonl
    id=$(jq -rs '.[1].id' kb/entries.jsonl)
    printf 'damaged\r\n{\n  "id": "%s"\n}\r\n{"id": 1.50}' "$id" >>kb/entries.jsonl
    { sed -n '1p;3,4p' kb/entries.jsonl && printf '{"id": 1.50}'; } >expected
    fact-store --forget "$id" kb
    cmp kb/entries.jsonl expected
    store --forget "$id" kb
    fails 1 'no entry has the id'
    store --forget x missing
    [[ $status -eq 1 && ! -e missing ]]
}

@test "forgetting loses no other fact, beside writers and when it is killed" {
    many old 2000 | fact-store kb | jq -r '.[:20][].id' >ids
    writers=()
    for i in {1..20}; do
        fact-store --forget "$(sed -n "${i}p" ids)" kb &
        # The pause varies the moment of the kill.
        ((i % 2)) || { sleep "0.00$((i % 10))" && kill -KILL $! || :; }
        fact "new$i" | fact-store kb >/dev/null &
        writers+=($!)
    done
    for writer in "${writers[@]}"; do wait "$writer"; done
    wait
    fact-store --check kb
    [ "$(jq -r .id kb/entries.jsonl | grep -cvxFf ids)" -eq 2000 ]
    [ "$(jq -r .id kb/entries.jsonl | grep -cxFf ids)" -le 10 ]
}

@test "a killed --forget leaves no copy, and the next removes one that an earlier version left" {
    many old 8000 | fact-store kb | jq -r '.[0].id' >id
    chmod 640 kb/entries.jsonl
    if [ -d /proc/self/fd ]; then
        fact-store --forget "$(<id)" kb &
        while kill -0 $! && [[ $(ls -l /proc/$!/fd) != *'/kb/'[#.]* ]]; do :; done 2>/dev/null
        kill -KILL $! || :
        wait $! || :
        [ "$(find kb -type f | sort | paste -s -d ' ' -)" = 'kb/entries.jsonl kb/timeline.txt' ]
    fi
    id=$(tail -n 1 kb/entries.jsonl | jq -r .id)
    cp kb/entries.jsonl kb/.toon-a1B2c3
    fact-store --forget "$id" kb
    run -1 grep -r "$id" kb
    [ -n "$(find kb/entries.jsonl -perm 640)" ]
}

@test "the store's files are not replaced by -o, nor followed into a link or a FIFO" {
    mkdir new && fact a | fact-store kb
    for output in ./kb/entries.jsonl ./kb/timeline.txt new/../new/entries.jsonl; do
        folder=${output#./}
        store -o "$output" "${folder%%/*}" < <(fact b)
        fails 2 'would replace a file of the store'
    done
    : >target && ln -sf ../target kb/timeline.txt
    store kb < <(fact c)
    [[ $status -eq 3 && $stderr == *'symbolic link'* && ! -s target ]]
    rm kb/* && mkfifo kb/{entries.jsonl,timeline.txt}
    for task in --check --list; do
        run --separate-stderr timeout 10 fact-store $task kb
        fails 3 'not a regular file'
    done
    rm kb/entries.jsonl && : >kb/entries.jsonl
    run -3 timeout 10 fact-store kb < <(fact d)
}

@test "a folder that cannot be read is not taken for a missing store" {
    fact a | fact-store kb && chmod 0 kb
    as_user=()
    if [ -r kb/entries.jsonl ]; then
        needs setpriv
        as_user=(setpriv '--bounding-set=-dac_override,-dac_read_search')
        "${as_user[@]}" true || skip 'root cannot give up its rights here'
    fi
    run --separate-stderr ${as_user[@]+"${as_user[@]}"} fact-store --check kb
    chmod 700 kb
    fails 3 'Permission denied'
}

@test "controls and invisible characters are escaped in the output, and flattened in the timeline" {
    store --focus $'a\xc2\x9bb' kb < <(fact 'x\u009b\u00a9\u202e\udb40\udc41')
    [ "$status" -eq 0 ]
    [[ $output == *'"x\u009b©\u202e\udb40\udc41"'* && $(<kb/timeline.txt) == *'| a b ('* ]]
}

@test "a second store inside a project is started with a warning" {
    mkdir .knowledge-db empty
    store empty < <(fact a)
    [ "$status" -eq 0 ]
    says 'starting a store in empty' '/.knowledge-db'
    store empty < <(fact b)
    [ "$status" -eq 0 ]
    [ -z "$stderr" ]
}

@test "usage" {
    store a b
    fails 2 "'b' follows 'a'"
    store "$(printf 'x%.0s' {1..5000})"
    fails 3 'too long'
    store --help
    [[ $status -eq 0 && $output == *Examples:* ]]
}

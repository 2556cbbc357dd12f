#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016 # bats' run sets output and stderr; $ is jq's

load helpers

setup() {
    common_setup
    needs toon-fit
    jq -nc '[range(400) | {id: ., name: "job-\(. * 7919 % 1000)", state: "done"}]' >jobs.json
    seq -f 'step %g of the build went well' 2000 >build.log
}

# fits BUDGET TEXT... <INPUT: the output, left in out, is within the budget and has each TEXT.
fits() {
    toon-fit -n "$1" >out
    toon-count --max "$1" out
    for text in "${@:2}"; do
        grep -qF -- "$text" out || { cat out && return 1; }
    done
}

@test "text that fits passes through byte for byte" {
    jq '.[:9]' jobs.json >some.json
    for input in '' 'ok' 'a\r\nb\r\n' '[INFO] {pid=4}\n[1] done\n' '[1,2]' 'id,qty\r1,500\r2,700\r' 'a\0b\0' \
        '1%\r2%\r' 'a\e]0;no end\n' '{\n  "a": "one",\n  "a": "two"\n}\n' "x = '''\n$(<some.json)\n'''\n" \
        "$(printf 'same\n%.0s' {1..50})" '[lines 2-9 left out]\n'; do
        printf '%b' "$input" >in
        toon-fit in | cmp - in
    done
}

@test "colour and links go, also from text that fits" {
    printf '\e[1;31mred\e(B\e[m ^[[32mgreen^[[0m \e]8;;file:a\e\\link\e]8;;\a ^[[:alpha:]]\n' | toon-fit >out
    cmp out <<<'red ^[[32mgreen^[[0m link ^[[:alpha:]]'
}

@test "colour that is spelled with a caret goes only over the budget, and is counted" {
    sed 's/.*/^[[1;32m&^[[m ^[[:alpha:]]/' build.log | fits 100 ', 4000 colour codes left out'
    grep -Fx 'step 1 of the build went well ^[[:alpha:]]' out
}

@test "JSON with a word that is no number stays text" {
    for word in NaN nan -Infinity inf; do
        jq '.[:9]' jobs.json | sed "s/: 3,/: $word,/" >in
        toon-fit in | cmp - in
    done
}

@test "JSON and JSON Lines that fit are packed, and unpack" {
    { echo && jq . jobs.json && printf '\n\n\n\n'; } | toon-fit -n 5000 | toon-decode --unpack | satisfies --slurpfile in jobs.json '. == $in[0]'
    jq -c '.[]' jobs.json | toon-fit -n 5000 | toon-decode --unpack | satisfies --slurpfile in jobs.json '. == $in[0]'
}

@test "over the budget, JSON is packed between lines, after headers, in events and under colour" {
    { printf 'HTTP/1.1 200 OK\r\n\r\n' && jq -C '.[:40]' jobs.json && echo Done; } | fits 500 '200 OK' '[40' Done
    run -1 grep -E $'left out|\e' out
    jq -r '.[:40][] | "data: \(tojson)\n"' jobs.json | fits 500 '[40'
    run -1 grep 'left out' out
}

@test "a gap names its lines, and sed fetches them" {
    { head -n 900 build.log && echo 'error: no space left' && tail -n 900 build.log; } >in
    fits 200 'no space left' <in
    [[ $(tail -n 1 out) == "# $((1801 - $(grep -vc 'left out' out))) lines left out" ]]
    sed '$d' out | while IFS= read -r line; do
        if [[ $line =~ ^\[lines\ ([0-9]+)-([0-9]+) ]]; then sed -n "${BASH_REMATCH[1]},${BASH_REMATCH[2]}p" in; else echo "$line"; fi
    done | cmp - in
}

@test "a cut in a list is marked where it was made, and JSON Lines by their lines" {
    jq '{kind: "List", items: (.[200].state = "paused")}' jobs.json | fits 200 'kind: List' '  200,job-800,paused'
    [[ $(<out) == *$'-200 left out]",,\n  200,'*'# '*' items left out' ]]
    jq -r '.[200].state = "paused" | .[] | tojson, ""' jobs.json | fits 200 '-399 left out]"' '"[lines 402-'
}

@test "numbers in JSON that was cut keep their spelling" {
    sed 's/"id":0,/"id":1.20,/' jobs.json | fits 100 '1.20,job-0'
}

@test "lists of one length are cut at the same places" {
    for length in 12 3000; do
        jq -n --argjson n "$length" '{host: [range($n) | "host-\(.)" + "-of-the-fleet" * 4], state: [range($n) | if . == 7 then "failed" else "up" end]}' |
            fits 150 'left out]'
        toon-decode out | satisfies '[.host, .state] | transpose | (map(select(.[1] == "failed")[0][:7]) == ["host-7-"])
            and all(.[0] == .[1] or (tostring | contains("left out") | not))'
    done
}

@test "long strings give way before records, and a cursor outlasts both" {
    jq '.[:9] | map(.body = .name + " word" * 900)' jobs.json | fits 1000 '[9]' ' bytes left out]'
    run -1 grep 'items.* left out' out
    jq '{items: map(.state = "failed"), next: ("Zx9" * 100)}' jobs.json | fits 500 "next: $(printf 'Zx9%.0s' {1..100})"
}

@test "text in a JSON string is fitted as text" {
    sed '900s/.*/fatal: out of memory/' build.log | jq -Rs '{job: "build", log: .}' | fits 200 'job: build' '\nfatal: out of memory\n' '\n[lines '
}

@test "a failure in the middle keeps its trace, whatever the time stamps" {
    { head -n 900 build.log && echo 'TypeError: no such unit' && seq -f '    at frame%g' 9 && tail -n 900 build.log; } |
        sed 's/^/2026-03-01T10:00:00.123Z /' | fits 300 'step 900 ' TypeError frame9 ' time stamps left out'
    run -1 grep 2026 out
}

@test "a time stamp stays on a line that was asked for, and where it is data" {
    sed 's/^/10:00:00 /' build.log >in
    toon-fit -n 200 -q 1234 in | grep -x '10:00:00 step 1234 .*'
    toon-fit -n 200 --keep 'p 1234 ' in | grep -x '10:00:00 step 1234 .*'
    seq -f '10:00:00 %g' 2000 | fits 100 '10:00:00 2000'
}

@test "an error word inside a name, after a zero or on a pass is no error" {
    awk '{ print "test handles_error_" NR " ... ok\n0 errors in src/error.c\nPASS throws an error " NR }
        NR == 999 { print "test parses ... FAILED" }' build.log | fits 60 'test parses ... FAILED'
}

@test "the lines before a failing exit stay" {
    { head -n 900 build.log && seq -f 'a.py:%g: line too long' 9 && echo 'exited with 1' && tail -n 900 build.log; } |
        fits 200 'a.py:1:' 'a.py:9:'
}

@test "a line keeps its heading" {
    # finds HEADING AWK: the heading of the needle is the nearest one above it.
    finds() {
        awk "BEGIN { for (i = 10; i < 90; i++) { $2; for (j = 0; j < 30; j++) print indent (i == 50 && j == 20 ? \"needle\" : \"hay \" j) } }" |
            toon-fit -n 100 -q needle >out
        grep -q needle out
        [[ $(sed '/needle/q' out | grep part | tail -n 1) == "$1" ]]
    }
    finds './part50:' 'print "\n./part" i ":"'
    finds 'src/part50.c' 'print "\nsrc/part" i ".c"'
    finds '## part 50' 'print "\n## part " i "\n"'
    finds '____ part 50 ____' 'print "____ part " i " ____"'
    finds 'part 50' 'print "part " i; indent = "  "'
    finds 'commit 0abcd50 part' 'print "\ncommit 0abcd" i " part\nAuthor: A\n"; indent = "    "'
    finds '+++ b/part50' 'print "--- a/part" i "\n+++ b/part" i "\n@@ -0,0 +1,30 @@"; indent = "+"'
}

@test "a table keeps its header and its extremes, under a title and past an empty row" {
    { printf 'Sizes,\n# in bytes\nname,size\n' && awk 'BEGIN { for (i = 0; i < 900; i++) print (i == 9 ? "\nf" : "f") i "," (i == 444 ? 1987 : 1000 + i) }'; } |
        fits 100 name,size f444,1987
}

@test "--query keeps what is relevant, in lines and in records" {
    toon-fit -n 100 --query 'What became of steps 1234?' build.log >out
    grep -A 1 'step 1234 ' out | grep 'step 1235 '
    toon-fit -n 100 -q 'name of id 277' jobs.json | grep -x '  277,job-563,done'
}

@test "--query looks inside names for a word that stands nowhere alone" {
    awk 'BEGIN { for (i = 1; i <= 900; i++) printf "ii lib%s%d-dev\n", i == 411 ? "PCRE" : "x" i, 2 }' >list
    toon-fit -n 60 -q pcre2 list | grep -x 'ii libPCRE2-dev'
    sed 's/PCRE/шкала/' list | toon-fit -n 60 -q шкала2 | grep -x 'ii libшкала2-dev'
}

@test "--keep keeps what matches, also inside a long line and in a record's JSON" {
    toon-fit -n 200 --keep 'step 12(34|99) ' build.log >out
    grep 'step 1234 ' out
    grep 'step 1299 ' out
    tr '\n' ' ' <build.log | toon-fit -n 200 --keep 'step 12(34|99) ' | grep 'step 1234 .* bytes left out.*step 1299 '
    toon-fit -n 100 --keep '"id":277,"name"' jobs.json | grep job-563
}

@test "repeats and progress fold, and are counted" {
    { printf 'again\n%.0s' {1..900} && seq -f 'got %g%%' 100 | tr '\n' '\r' && printf '\none\rtwo\n'; } |
        fits 100 '[lines 2-900 left out: the same, 900 times in all]' '[783 bytes left out] got 100%' $'one\rtwo'
    [[ $(tail -n 1 out) == '# 899 lines, 783 bytes left out' ]]
}

@test "input that looks like a notice is marked" {
    { printf '[lines 2-9 left out]\n# 3 lines left out\n' && cat build.log; } | fits 200 '\[lines 2-9 left out]' '\# 3 lines left out'
    jq '.[0].name = "[items 2-9 left out]"' jobs.json | fits 200 '\\[items 2-9 left out]'
}

@test "broken input gives useful output" {
    head -c 9000 jobs.json | fits 200 job-919 'bytes left out'
    { printf 'caf\xE9\n' && cat build.log; } | fits 100 $'caf\xEF\xBF\xBD' '1 non-UTF-8 byte left out'
    printf '\x83G\x83\x89\x81[: \x83t\x83@\x83C\x83\x8b report.csv \x82\xaa\x8c\xa9\x82\xa9\x82\xe8\n' | fits 100 report.csv 'non-UTF-8 bytes'
    sed 's/job-0/half \\ud83d/' jobs.json | fits 100 'half \ud83d'
    { printf '[%.0s' $(seq 5000) && printf ']%.0s' $(seq 5000); } | fits 200 '[[[' 'bytes left out'
    iconv -t UTF-16 build.log | fits 100 'step 1 of'
    { head -c 100000 /dev/zero && cat build.log; } | fits 100 'step 1 of'
    gzip <build.log | fits 50 '# binary data: '
}

@test "input beyond the window keeps its ends, its odd record and its count" {
    { printf start && head -c 20000000 /dev/zero | tr '\0' x && echo end; } | fits 100 start end 'bytes left out'
    awk 'BEGIN { printf "{\"kind\":\"List\",\"items\":["
        for (i = 0; i < 300000; i++) printf "%s{\"id\":%d,\"state\":\"%s\"}", i ? "," : "", i, i == 77777 ? "paused" : "done"
        print "]}" }' | fits 300 List '{"id":77777,"state":"paused"}' 299999
    seq -f 'step %.0f went well' 400000 | sed '77777s/went well/failed/' | fits 100 'step 77777 failed' 'step 400000 ' '-399'
}

@test "a signal for the whole pipeline still gets the output fitted" {
    mkfifo pipe
    toon-fit -n 100 <pipe >fitted &
    exec 5>pipe
    cat build.log >&5
    eventually is_blocked $! toon-fit
    kill -TERM $!
    exec 5>&-
    wait $!
    [[ $(<fitted) == *'step 2000 '*'left out' ]]
}

@test "--save keeps the input privately, only when something was cut, and names it" {
    toon-fit -n 9000 --save kept/here jobs.json >/dev/null
    prints_nothing ls -A kept/here
    saved=$(toon-fit -n 100 --save kept/here build.log | sed -n '$s/.*all is in //p')
    cmp "$saved" build.log
    [[ $(find "$saved" -perm 600) && $(ls -A kept/here) == "${saved##*/}" ]]
}

@test "--save removes its own oldest copies, and nothing else" {
    mkdir kept
    touch -t 202001010000 kept/mine.txt kept/fit-000000000000.txt
    for n in $(seq 100 198); do : >"kept/fit-000000000$n.txt"; done
    toon-fit -n 100 --save kept build.log >/dev/null
    [[ -e kept/mine.txt && ! -e kept/fit-000000000000.txt && $(find kept -type f | wc -l) -eq 101 ]]
}

@test "a copy that cannot be saved is an error, after the output" {
    given '' toon-fit -n 100 --save build.log/below build.log
    [[ $status -eq 3 && $output == *'left out' ]]
    says 'cannot save the input'
}

@test "bad usage exits 2" {
    for usage in '-n 49' '--keep (' '--keep step\d' '-q a -q b' '--hook other' '--save=' 'a b'; do
        # shellcheck disable=SC2086
        given '' toon-fit $usage
        fails 2
    done
}

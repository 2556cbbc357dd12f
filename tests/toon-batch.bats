#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # stand-ins expand their own variables; run sets stderr

load helpers

teardown() {
    touch "$BATS_TEST_TMPDIR/work/go"
}

batch() {
    run --separate-stderr toon-batch.sh "$@"
}

# put FILE TEXT
put() {
    mkdir -p "./$(dirname "./$1")"
    printf '%b' "$2" >"./$1"
}

# holds FILE TEXT
holds() {
    printf '%b' "$2" | cmp - "./$1"
}

# numbered COUNT: src/N.json holds {"n":N}.
numbered() {
    local n
    mkdir src
    for ((n = 1; n <= $1; n++)); do echo "{\"n\":$n}" >"src/$n.json"; done
}

all_numbered() {
    local n
    for ((n = 1; n <= $1; n++)); do [ "$(<"out/$n.toon")" = "n: $n" ] || return; done
    [ "$(find out -type f ! -path 'out/.toon-batch/*' | wc -l)" -eq "$1" ]
    [ ! -e out/.toon-batch/work ]
}

# wrap_encoder SCRIPT: toon-encode becomes SCRIPT, with the input in $file, and then the real one,
# which SCRIPT may also run as `real "$@"`. Inputs are listed in ./calls.
wrap_encoder() {
    mkdir -p wrapped
    cat >wrapped/toon-encode <<END
#!/usr/bin/env bash
real() { "$BIN/toon-encode" "\$@"; }
pause() { touch paused; until [ -e go ] || [ \$SECONDS -gt 60 ]; do sleep 0.05; done; }
file=\${*: -1}
[ "\$file" != - ] || { real "\$@"; exit; }
printf '%s\n' "\$file" >>calls
$1
real "\$@"
END
    chmod +x wrapped/toon-encode
    ln -sf "$BIN/toon-decode" wrapped/
    export TOON_BIN=$PWD/wrapped
}

# redoes FILES ARGUMENT...: a run succeeds, and converts just these.
redoes() {
    : >calls
    batch "${@:2}"
    gives ''
    [ "$(sort calls | paste -sd ' ' -)" = "$1" ]
}

# start ARGUMENT...: runs in a process group of its own, $first, until the encoder pauses.
start() {
    local tries=600
    set -m
    toon-batch.sh "$@" >first.log 2>&1 3>&- &
    first=$!
    set +m
    until [ -e paused ]; do ((tries--)) && sleep 0.05 || return; done
}

snapshot() {
    find "$@" -type f -exec cksum {} + | sort
    find "$@" -exec ls -dil {} + | sort
}

@test "encode converts JSON and JSON Lines in any case, and nothing else" {
    put src/a.json '{"id":12345678901234567890}'
    put src/deep/er/b.JSONL '{"x":1}\n'
    put src/c.v2.ndjson '1\n2\n'
    put src/notes.txt 'hello'
    batch encode src/ new/out/
    gives ''
    holds new/out/a.toon 'id: 12345678901234567890\n'
    holds new/out/deep/er/b.toon '[1]{x}:\n  1\n'
    holds new/out/c.v2.toon '[2]: 1,2\n'
    [ "$(find new -type f ! -path '*/.toon-batch/*' | wc -l)" -eq 3 ]
}

@test "decode converts TOON, with the filter's options" {
    put src/a.TOON 'a[2]: 1,2\n'
    batch -j1 decode src out -- -c
    gives ''
    holds out/a.json '{"a":[1,2]}\n'
}

@test "an empty tree is no error" {
    mkdir src
    batch encode src out
    gives ''
}

@test "any name works, for files and for SRC and DEST" {
    local name src=$'-s\n[r]c*\n' out=$'a=\\n -o\n'
    local names=('a b' ' a ' -o --help $'new\nline' $'end\n' $'\n' $'t\tab' 'back\n\c' '*' "it's" ''
        '"$(touch hit)"' '%s{}' $'\001a' 'é' $'1 2 .\n/x' $'-d\n/ x/y' 1 01 1.0)
    for name in "${names[@]}"; do
        mkdir -p "./$src/$name.d" && echo '{"a":1}' >"./$src/$name.json"
    done
    wrap_encoder ''
    batch encode "./$src" "$out"
    gives ''
    redoes '' encode "./$src" "$out"
    batch upgrade "$out" up
    gives ''
    batch decode up back -- -c
    gives ''
    for name in "${names[@]}"; do holds "back/$name.json" '{"a":1}\n'; done
    [ ! -e hit ]
}

@test "files as people save them give the clean result or the cause" {
    put src/bom.json '\xef\xbb\xbf{\r\n\t"a": 1\r\n}'
    put src/wide.json '\xff\xfe{\0"\0a\0"\0:\x001\0}\0'
    put src/fence.json '```json\n{"a":1}\n```\n'
    LC_ALL=C.UTF-8 batch encode src out
    fails 1 src/fence.json:1:1: 'code fence'
    holds out/bom.toon 'a: 1\n'
    holds out/wide.toon 'a: 1\n'
}

@test "a changed source is redone whatever its time and size, and no other" {
    numbered 3
    wrap_encoder ''
    redoes 'src/1.json src/2.json src/3.json' encode src out
    touch src/1.json
    redoes '' encode src out
    cp -p src/2.json before
    echo '{"n":7}' >src/2.json && touch -r before src/2.json
    echo '{"n":8}' >src/3.json && touch -t 200101010000 src/3.json
    redoes 'src/2.json src/3.json' encode src out
    holds out/2.toon 'n: 7\n'
    holds out/3.toon 'n: 8\n'
}

@test "a deleted or damaged output is redone, and keeps its mode" {
    numbered 3
    wrap_encoder ''
    batch encode src out
    rm out/1.toon
    echo 'n: 9' >out/2.toon
    chmod 600 out/2.toon
    redoes 'src/1.json src/2.json' encode src out
    all_numbered 3
    [ -n "$(find out/2.toon -perm 600)" ]
}

@test "other options, or another extension, redo the file" {
    put src/a.json '[1,2]'
    batch encode src out
    batch encode src out -- -d pipe
    holds out/a.toon '[2|]: 1|2\n'
    batch encode src out
    holds out/a.toon '[2]: 1,2\n'
    mv src/a.json src/a.jsonl
    batch encode src out
    holds out/a.toon '[1]:\n  - [2]: 1,2\n'
}

@test "a source edited during the run is redone by the next, even if it is put back" {
    numbered 2
    wrap_encoder 'case $file in
        */1.json) real "$@"; echo "{\"n\":5}" >"$file"; exit ;;
        */2.json) echo "{\"n\":6}" >"$file" ;;
    esac'
    batch encode src out
    echo '{"n":2}' >src/2.json
    wrap_encoder ''
    redoes 'src/1.json src/2.json' encode src out
    holds out/1.toon 'n: 5\n'
    holds out/2.toon 'n: 2\n'
}

@test "damaged records cost only a conversion, and those of deleted outputs are dropped" {
    numbered 2
    wrap_encoder ''
    batch encode src out
    printf 'record\t1.toon\t12' >out/.toon-batch/encode
    redoes 'src/1.json src/2.json' encode src out
    redoes '' encode src out
    rm src/1.json out/1.toon out/2.toon
    redoes src/2.json encode src out
    [ "$(wc -l <out/.toon-batch/encode)" -eq 1 ]
}

@test "two trees can fill one DEST, and an output outlives its source" {
    put one/a.json 1
    put two/b.json 2
    wrap_encoder ''
    redoes one/a.json encode one out
    redoes two/b.json encode two out
    redoes '' encode one out
    holds out/b.toon '2\n'
}

@test "bad files are named on every run, and keep their old outputs" {
    numbered 5
    batch encode src out
    put src/2.json '{"n":'
    put src/new.json ''
    put src/4.json 4
    for _ in 1 2; do
        batch encode src out
        fails 1 src/2.json:1:6: src/new.json ' 2 failed'
    done
    holds out/2.toon 'n: 2\n'
    holds out/4.toon '4\n'
    [ ! -e out/new.toon ]
}

@test "sources that would share an output are refused, and the rest are done" {
    put src/a.json 1
    batch encode src out
    put src/a.jsonl 2
    put src/b.json 3
    put src/b.toon/c.json 4
    batch encode src out
    fails 1 'src/a.json: its output a.toon would also be that of a.jsonl' \
        'src/a.jsonl: its output a.toon would also be that of a.json' \
        'src/b.json: its output b.toon would also be a folder'
    holds out/a.toon '1\n'
    holds out/b.toon/c.toon '4\n'
}

@test "where DEST ignores case, names that differ only in case share an output" {
    put src/a.json 1
    put src/A.jsonl 2
    mkdir -p out/.toon-batch
    [ -e out/.TOON-BATCH ] || ln -s .toon-batch out/.TOON-BATCH
    batch encode src out
    fails 1 'would also be that of A.jsonl' '2 failed'
}

@test "links to files are read, and pipes and broken links are reported" {
    put elsewhere/a.json 1
    mkdir src out
    ln -s ../elsewhere/a.json src/link.json
    ln -s .. src/loop
    mkfifo src/pipe.json
    batch encode src out
    fails 1 'src/pipe.json: not a regular file' '1 done, 0 up to date, 1 failed'
    holds out/link.toon '1\n'
    ln -s gone src/broken.json
    rm out/link.toon && mkfifo out/link.toon
    batch encode src out
    fails 3 src/broken.json 'cannot replace out/link.toon'
}

@test "DEST inside SRC is not taken for a source" {
    put src/a.toon 'a[0]:\n'
    ln -s src alias
    for _ in 1 2; do
        batch upgrade src 'alias/[new]'
        gives ''
    done
    holds 'src/[new]/a.toon' 'a: []\n'
    [ ! -e 'src/[new]/[new]' ]
}

@test "no output replaces a source" {
    put old/a.toon 'a: 1\n'
    put old/old/a.toon 'a: 2\n'
    batch upgrade old .
    fails 1 'old/old/a.toon: its output old/a.toon would replace another source'
    holds old/a.toon 'a: 1\n'
    put src/b.json '{"b":1}'
    mkdir out && ln -s ../src/b.json out/b.toon
    batch encode src out
    fails 1 'is a link to it'
    holds src/b.json '{"b":1}'
}

@test "--check says what is stale and why, and writes nothing" {
    numbered 5
    batch --check encode src out
    [[ $status -eq 1 && ${#lines[@]} -eq 5 && ! -e out ]]
    batch encode src out
    batch encode --check src out
    gives ''
    rm out/1.toon out/.toon-batch/lock
    put src/2.json 0
    put out/3.toon 0
    put $'src/a\nb.json' 0
    put $'out/a\nb.toon' 0
    local before
    before=$(snapshot . "$TMPDIR" | grep -v ' \.$')
    batch encode src out --check
    [[ $status -eq 1 && -z $stderr ]]
    [ "$output" = 'src/1.json: no output
src/2.json: the source changed
src/3.json: the output changed
src/a\nb.json: no record of its output' ]
    [ "$(snapshot . "$TMPDIR" | grep -v ' \.$')" = "$before" ]
    batch encode src out --check -- -s
    [[ $output == *'src/4.json: the options or the version changed'* ]]
}

@test "a second run waits for the first, and then has nothing to do" {
    numbered 20
    wrap_encoder '[ "$file" != src/5.json ] || pause'
    start encode src out
    batch --wait 0 encode src out
    fails 3 'another run is still working on out'
    (sleep 0.5 && touch go) 3>&- &
    batch --wait=60 encode src out
    gives ''
    wait "$first"
    all_numbered 20
    [ "$(wc -l <calls)" -eq 20 ]
}

@test "without flock, perl takes the same lock" {
    needs perl
    local tool
    mkdir tools
    for tool in bash sh awk cat cksum cut dirname find getconf mkdir mv perl rm sleep sort touch \
        wc xargs; do
        ln -s "$(command -v "$tool")" tools/
    done
    numbered 2
    wrap_encoder '[ "$file" != src/1.json ] || pause'
    start encode src out
    local without_flock=(env PATH="$PWD/tools" "$ROOT/scripts/toon-batch.sh")
    run --separate-stderr "${without_flock[@]}" --wait 0 encode src out
    fails 3 'another run'
    touch go && wait "$first"
    rm out/2.toon
    run --separate-stderr "${without_flock[@]}" encode src out
    gives ''
    all_numbered 2
}

@test "a run killed in mid-file is finished by the next, which clears up after it" {
    numbered 9
    put out/.toon-backup mine
    touch -t 200101010000 out/.toon-backup
    # The real encoder, with its temporary file open, waits for input.
    wrap_encoder '[ "$file" != src/8.json ] || {
        { until ls -A out | grep -v -e backup -e batch | grep -q "^\.toon-"; do sleep 0.05; done
          pause; } | real -o out/8.toon; }'
    start -j 1 encode src out
    kill -KILL -- "-$first"
    wait "$first" || true
    [[ ! -e out/8.toon && $(find out -name '.toon-??????' | wc -l) -eq 2 ]]
    wrap_encoder ''
    redoes 'src/7.json src/8.json src/9.json' encode src out
    rm out/.toon-backup
    all_numbered 9
    [ -z "$(ls -A "$TMPDIR")" ]
}

@test "workers stop when the main process is killed, and hold the lock until then" {
    numbered 9
    wrap_encoder '[ "$file" != src/2.json ] || pause'
    start -j 1 encode src out
    kill -KILL "$first"
    wait "$first" || true
    batch --wait 0 encode src out
    fails 3 'another run'
    touch go
    redoes "$(echo src/[3-9].json)" encode src out
    all_numbered 9
}

@test "a filter that is killed fails its file alone" {
    numbered 3
    wrap_encoder '[ "$file" != src/2.json ] || { touch out/.toon-AbC123; kill -KILL $$; }'
    batch encode src out
    fails 3 'src/2.json: the conversion ended with status 137' '2 done'
    [ ! -e out/.toon-AbC123 ]
}

@test "a write that fails leaves the old output, and is tried again" {
    numbered 2
    batch encode src out
    printf '"%09000d"' 0 >src/1.json
    run --separate-stderr bash -c 'ulimit -f 4 && toon-batch.sh encode src out'
    fails 3 '1 failed'
    all_numbered 2
    batch encode src out
    gives ''
    [ "$(wc -c <out/1.toon)" -eq 9003 ]
}

@test "a full disk loses nothing, and the next run catches up" {
    mkdir disk
    unshare -rm mount -t tmpfs tmpfs disk 2>/dev/null || skip 'cannot mount a small disk here'
    printf 'a[0]:\nb: x%060000d\n' 0 >old.toon
    cat >steps <<'END'
mount -t tmpfs -o size=400k tmpfs disk && cp old.toon disk/a.toon || exit
for room in 0 8 40 100; do
    head -c ${room}k /dev/zero >disk/room
    cat /dev/zero >disk/full 2>/dev/null
    rm disk/room
    toon-batch.sh upgrade disk disk
    echo $? $(cmp old.toon disk/a.toon) $(ls -A disk)
    rm disk/full
done
toon-batch.sh upgrade disk disk && head -n 1 disk/a.toon
END
    run --separate-stderr unshare -rm bash steps
    [ "$output" = "$(printf '3 .toon-batch a.toon full\n%.0s' 1 2 3 4)"$'\na: []' ] || show_result
    says 'No space left on device'
}

old_tree() {
    put src/alike.toon 'a[0]:\n'
    put src/rows.toon 't[2]{tag,n}:\n  #1,5\n  x,6\n'
    put src/only4.toon '# a note\na:   1\n'
    put src/differs.toon '#a: 1\nb: 2\n'
    put src/neither.toon 'a[3]: 1\n'
    put src/cr.toon 'a: 1\rb: 2\r'
}

@test "upgrade re-encodes, keeps or reports each file" {
    old_tree
    batch upgrade src out
    fails 1 'src/differs.toon: left alone' 'src/neither.toon:1:' 'src/cr.toon: ' '3 failed'
    holds out/alike.toon 'a: []\n'
    holds out/rows.toon 't[2]{tag,n}:\n  "#1",5\n  x,6\n'
    cmp src/only4.toon out/only4.toon
    [ "$(echo out/*)" = 'out/alike.toon out/only4.toon out/rows.toon' ]
}

@test "upgrade in place keeps what it does not convert, and changes nothing the second time" {
    local before
    old_tree
    chmod 640 src/alike.toon
    put linked.toon 'b[0]:\n'
    ln -s ../linked.toon src/link.toon
    cp -R src original
    batch upgrade src ./src/
    fails 1 '4 done, 0 up to date, 3 failed'
    holds src/alike.toon 'a: []\n'
    holds linked.toon 'b: []\n'
    [[ -L src/link.toon && -n $(find src/alike.toon -perm 640) ]]
    for name in only4 differs neither cr; do cmp "original/$name.toon" "src/$name.toon"; done
    before=$(snapshot src/*)
    batch upgrade src src
    fails 1 '0 done, 4 up to date, 3 failed'
    rm -r src/.toon-batch
    batch upgrade src src
    [ "$(snapshot src/*)" = "$before" ]
}

@test "upgrade --check in place lists only what would change or fail" {
    old_tree
    rm src/cr.toon src/neither.toon
    put src/new.toon 'a: []\n'
    batch upgrade --check src src
    [[ $status -eq 1 && ! -e src/.toon-batch ]]
    [ "$output" = 'src/alike.toon: needs upgrading
src/differs.toon: cannot be upgraded
src/rows.toon: needs upgrading' ]
}

@test "upgrade in place does not overwrite an edit made meanwhile" {
    put src/a.toon 'a[0]:\n'
    wrap_encoder 'real "$@"; echo "edited: true" >src/a.toon; exit'
    batch upgrade src src -- --no-newline
    fails 3 'src/a.toon: changed during the run'
    holds src/a.toon 'edited: true\n'
    [ -z "$(find src -name '.toon-??????')" ]
}

@test "upgrade expands paths only into another folder" {
    put src/a.toon 'a.b[2]: 1,2\nc:\n    d: 1\n'
    batch upgrade src out -- --expand-paths --indent 4 -d pipe
    gives ''
    holds out/a.toon 'a:\n    b[2|]: 1|2\nc:\n    d: 1\n'
    ln -s src alias
    for dest in src alias new/../src; do
        batch upgrade src "$dest" -- --expand-paths
        fails 2 'refused in place'
    done
}

@test "a terminal gets a bar, the messages and a summary" {
    script -qec true /dev/null </dev/null >/dev/null || skip "util-linux's script is not there"
    numbered 3
    put src/bad.json '{'
    TERM=xterm run -1 script -qec 'toon-batch.sh encode src out' /dev/null </dev/null
    [[ $output == *'[###############               ] 2/4'* ]]
    [[ $output == *$'\033[Ktoon-encode: src/bad.json:'* ]]
    [[ $output == *$'\033[Ktoon-batch.sh: 3 done, 0 up to date, 1 failed'* ]]
}

@test "bad usage is told once, before anything is written" {
    numbered 2
    local arguments
    for arguments in '' 'encode src' 'mangle src out' '-j 0 encode src out' 'encode src out -j' \
        'encode src out -d tab' 'encode src out -- --bogus' 'encode src out -- -o x' \
        'encode src out -- extra' 'encode src out -- --name' 'decode src out -- --help' \
        'upgrade src out -- --no-strict' 'upgrade src out -- -d x' 'upgrade src out -- --indent' \
        '--wait soon encode src out'; do
        # shellcheck disable=SC2086 # a list of words
        batch $arguments
        fails 2 toon-
        [[ ${#stderr_lines[@]} -le 2 && ! -e out && ! -e x ]]
    done
    batch encode missing out
    fails 3 'missing is not a folder'
    batch encode src src/1.json
    fails 3 'src/1.json is not a folder'
}

@test "it has help and a version, also when installed and reached through a link" {
    mkdir -p prefix/bin prefix/share
    cp "$ROOT/scripts/toon-batch.sh" "$BIN"/toon-{en,de}code prefix/bin/
    cp -R "$ROOT/scripts/lib" prefix/share/toon-tools
    ln -s prefix/bin/toon-batch.sh link
    numbered 1
    TOON_BIN='' run -0 ./link encode src out
    all_numbered 1
    batch -V
    gives 'toon-batch.sh 1.0.0 (TOON 4.4)'
    batch --help
    [[ $status -eq 0 && $output == usage:*Examples:* ]]
}

#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # stand-ins expand their own variables; run sets stderr

load helpers
load toon-batch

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

@test "-j converts that many files at a time, however small they are" {
    numbered 3
    wrap_encoder 'three() { [ "$(wc -l <calls)" -eq 3 ]; }; eventually three || exit 3'
    batch -j 3 encode src out
    gives ''
    all_numbered 3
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

@test "a deleted output is redone, and with --force a damaged one, which keeps its mode" {
    numbered 3
    wrap_encoder ''
    batch encode src out
    rm out/1.toon
    echo 'n: 9' >out/2.toon
    chmod 600 out/2.toon
    redoes 'src/1.json src/2.json' --force encode src out
    all_numbered 3
    [ -n "$(find out/2.toon -perm 600)" ]
}

@test "other options, or another extension, redo the file" {
    put src/a.json '[1,2]'
    prepare encode src out
    prepare encode src out -- -d pipe
    holds out/a.toon '[2|]: 1|2\n'
    prepare encode src out
    holds out/a.toon '[2]: 1,2\n'
    mv src/a.json src/a.jsonl
    prepare encode src out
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
    prepare encode src out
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

@test "--no-strict reaches the filters, and a repeated key then keeps its last value" {
    needs toon-pack
    put src/a.json '{"k":1,"k":2}'
    for mode in encode pack; do
        batch $mode src $mode -- --no-strict
        gives ''
        [ "$(toon-decode --unpack -c $mode/a.toon)" = '{"k":2}' ]
        batch $mode src strict
        fails 1 src/a.json:1:
    done
}

@test "sources that would share an output are refused, and the rest are done" {
    put src/a.json 1
    prepare encode src out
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

@test "a filter that is killed fails its file alone" {
    numbered 3
    wrap_encoder '[ "$file" != src/2.json ] || { touch out/.toon-AbC123; kill -KILL $$; }'
    batch encode src out
    fails 3 'src/2.json: the conversion ended with status 137' '2 done'
    [ ! -e out/.toon-AbC123 ]
}

@test "clearing up after a failure spares a file that is only named like a temporary one" {
    put src/.toon-a.json 1
    put src/b.json 2
    wrap_encoder '[ "$file" != src/b.json ] || exit 3'
    batch -j 1 encode src out
    fails 3 '1 done'
    holds out/.toon-a.toon '1\n'
}

@test "a write that fails leaves the old output, and is tried again" {
    numbered 2
    prepare encode src out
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
    run -0 --separate-stderr unshare -rm bash steps
    [ "$output" = "$(printf '3 .toon-batch a.toon full\n%.0s' 1 2 3 4)"$'\na: []' ] || show_result
    says 'No space left on device'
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
    fails 1 '4 done, 0 up to date, 3 failed'
    [ "$(snapshot src/*)" = "$before" ]
}

@test "upgrade in place does not overwrite an edit made meanwhile" {
    put src/a.toon 'a[0]:\n'
    wrap_encoder 'real "$@"; echo "edited: true" >src/a.toon; exit'
    batch upgrade src src -- --no-newline
    fails 3 'src/a.toon: changed during the run'
    holds src/a.toon 'edited: true\n'
    prints_nothing find src -name '.toon-??????'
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
        '--wait soon encode src out' 'encode src out -- -sh' '--no-unpack encode src out' \
        '--no-unpack decode src out -- --unpack'; do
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
    gives "toon-batch.sh $(toon-decode -V | cut -d ' ' -f 2-)"
    batch --help
    [[ $status -eq 0 && $output == usage:*Examples:* ]]
}

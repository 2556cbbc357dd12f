#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats' run sets output and stderr

load helpers

setup() {
    common_setup
    needs toon-count
    unset "${!HF_@}" HUGGINGFACE_HUB_CACHE
    tiny bytes >bytes.json
    CACHE=$HOME/.cache/toon-tools/tokenizers
}

tiny() {
    jq -nc -L "$ROOT/tests/data/tokenizers" "include \"tiny\"; include \"cases\"; $1"
}

# abcd is three tokens in bytes.json, and one with ignore_merges.
counts_abcd() {
    given abcd toon-count -t "$1"
    gives "$2"
}

# snapshot HUB REVISION: puts acme/tiny there as Hugging Face's library does.
snapshot() {
    local model=$1/models--acme--tiny
    mkdir -p "$model"/{blobs,refs,snapshots/"$2"}
    cat >"$model/blobs/$2"
    ln -s "../../blobs/$2" "$model/snapshots/$2/tokenizer.json"
}

@test "each kind of file counts as the reference does, from the file and from the cache" {
    local name file text tokens checked=0
    while IFS= read -r -d '' name && IFS= read -r -d '' file; do
        printf %s "$file" >case.json
        while IFS= read -r -d '' tokens && [ "$tokens" ] && IFS= read -r -d '' text; do
            echo "$name: $text"
            [ "$(printf %s "$text" | toon-count -t case.json)" = "$tokens" ]
            checked=$((checked + 1))
        done
    done < <(tiny 'counted | .name, (.file | tojson), (.counts | to_entries[] | .value, .key), ""' | jq -j '., "\u0000"')
    [ "$checked" -eq "$(tiny '[counted.counts[]] | length')" ]
}

@test "a part that is not implemented is refused by name" {
    local name file checked=0
    while read -r name && read -r file; do
        printf %s "$file" >case.json
        given abcd toon-count -t case.json
        fails 2 'tokenizer case.json: ' "$name"
        checked=$((checked + 1))
    done < <(tiny 'refused | .name, (.file | tojson)' | jq -r .)
    [[ $checked -gt 0 && ! -e $CACHE ]]
}

@test "a file that is cut off, empty, missing or no file is refused" {
    head -c 1000 bytes.json >cut.json
    : >empty.json
    mkdir folder
    mkfifo pipe.json
    local pair
    for pair in 'cut.json:cut off' 'empty.json:is empty' 'missing.json:No such file' \
        'folder:has no tokenizer.json' 'pipe.json:not a regular file'; do
        given abcd toon-count -t "${pair%:*}"
        fails 2 "tokenizer ${pair%:*}: " "${pair#*:}"
    done
}

@test "a file built to explode is refused" {
    head -c 100000 /dev/zero | tr '\0' '[' >deep.json
    given '' toon-count -t deep.json
    fails 2 'nesting'
    python3 -c 'print("[" + "0," * 5000000 + "0]")' >wide.json
    given '' toon-count -t wide.json
    fails 2 'values'
    dd if=/dev/null of=huge.json bs=1048576 seek=200 2>/dev/null
    given '' toon-count -t huge.json
    fails 2 '128 MiB'
}

@test "a pattern that backtracks too much on a text is an error, not a count" {
    tiny 'bytes | steps([splitting("a*a*[bc]")])' >slow.json
    given "$(printf 'a%.0s' $(seq 50000))" toon-count -t slow.json
    fails 1 'backtracks too much'
}

@test "a file saved with a byte-order mark, CRLF or merges as strings counts the same" {
    { printf '\357\273\277' && jq '.model.merges |= map(join(" "))' bytes.json | sed 's/$/\r/'; } >saved.json
    sed 's/"type": "BPE"/"dropout": 0.0/' saved.json >older.json
    counts_abcd older.json 3
    given 'ab cd the 1234' toon-count -t saved.json
    gives "$(printf 'ab cd the 1234' | toon-count -t bytes.json)"
}

@test "a model's folder stands for its tokenizer.json, and no other file hides a model" {
    mkdir -p models/gpt-4-clone model
    cp bytes.json models/gpt-4-clone/tokenizer.json
    cp bytes.json model/tokenizer.json
    cp bytes.json gpt-4o
    cp bytes.json claude-3.json
    counts_abcd model 3
    counts_abcd models/gpt-4-clone 3
    counts_abcd claude-3.json 3
    counts_abcd ./gpt-4o 3
    counts_abcd gpt-4o 1
    printf abcd | TOON_TOKENIZER=model toon-count --json | satisfies '.tokenizer == "model" and .tokens == 3'
}

@test "OWNER/MODEL is found in the Hugging Face cache, at its main revision" {
    local hub=$HOME/.cache/huggingface/hub
    given abcd toon-count -t acme/tiny
    fails 2 acme/tiny 'Hugging Face cache'
    snapshot "$hub" aaa <bytes.json
    counts_abcd acme/tiny 3
    tiny 'bytes | .model.ignore_merges = true' | snapshot "$hub" bbb
    given abcd toon-count -t acme/tiny
    fails 2 acme/tiny
    printf bbb >"$hub/models--acme--tiny/refs/main"
    counts_abcd acme/tiny 1
    snapshot elsewhere/hub ccc <bytes.json
    HF_HOME=elsewhere counts_abcd acme/tiny 3
    HF_HOME=nowhere HF_HUB_CACHE=elsewhere/hub counts_abcd acme/tiny 3
}

@test "the cache is private, and a second run uses it" {
    (umask 0 && counts_abcd bytes.json 3)
    local entry=("$CACHE"/*)
    [ ${#entry[@]} -eq 1 ]
    prints_nothing find "$HOME/.cache" -perm -004 -o -perm -040
    ln "${entry[0]}" first
    counts_abcd bytes.json 3
    [ "${entry[0]}" -ef first ]
}

@test "a file that changed is read again, even with its old size and time" {
    tiny 'bytes | .model.ignore_merges = false' >changing.json
    touch -r changing.json time
    counts_abcd changing.json 3
    sed 's/"ignore_merges":false/"ignore_merges": true/' changing.json >new
    cat new >changing.json
    touch -r time changing.json
    counts_abcd changing.json 1
}

@test "a damaged cache is replaced" {
    counts_abcd bytes.json 3
    local entry=("$CACHE"/*) size offset
    cp "${entry[0]}" whole
    size=$(wc -c <whole)
    for offset in 0 9 70 200 $((size / 2)) $((size - 1)); do
        printf Z | dd of="${entry[0]}" bs=1 seek="$offset" conv=notrunc 2>/dev/null
        counts_abcd bytes.json 3
        cmp whole "${entry[0]}"
    done
    for size in 0 100 $((size - 64)); do
        head -c "$size" whole >"${entry[0]}"
        counts_abcd bytes.json 3
        cmp whole "${entry[0]}"
    done
}

@test "a cache that cannot be written changes nothing" {
    : >"$HOME/.cache"
    counts_abcd bytes.json 3
    HOME='' counts_abcd bytes.json 3
    (ulimit -f 8 && XDG_CACHE_HOME=$PWD/small counts_abcd bytes.json 3)
}

@test "a failed allocation, read or write gives the right count or none" {
    local faulty=$BIN/../faulty/toon-count kind at failures=0
    [ -x "$faulty" ] || skip 'the linker here cannot wrap calls'
    tiny 'bytes | .normalizer = {type: "NFC"} | steps([splitting("\\S+")]) | added("e\u0301x"; {normalized: true})' >steps.json
    printf 'abcd e\314\201x' >text
    for kind in allocation read write; do
        XDG_CACHE_HOME=$PWD/$kind FAULT=$kind FAULT_COUNT=count "$faulty" -t steps.json text
        for ((at = $(<count); at > 0; at--)); do
            rm -rf "$CACHE"
            FAULT=$kind FAULT_AT=$at run --separate-stderr "$faulty" -t steps.json text
            gives '5 text' >/dev/null || { fails 3 && failures=$((failures + 1)); }
        done
    done
    [ "$failures" -gt 0 ]
}

@test "toon-pack and toon-fit keep a budget in the file's tokens" {
    tiny fallback >fallback.json
    jq -nc 'range(300) | {id: (. * 7919), name: "the item \(.)"}' >records.jsonl
    seq -f 'line %g of the log' 2000 >log
    local file job tokens
    for file in bytes.json fallback.json; do
        for job in toon-pack:records.jsonl toon-fit:records.jsonl toon-fit:log; do
            tokens=$("${job%:*}" -t $file --max-tokens 900 "${job#*:}" | toon-count -t $file)
            [[ $tokens -gt 600 && $tokens -le 900 ]]
        done
    done
}

@test "toon-pack chooses its form by the file's costs" {
    echo '[{"a":1,"b":2},{"a":3,"b":4},{"a":5,"b":6},{"a":7,"b":8}]' >table.json
    tiny 'bytes | added("},{\"a\":"; {}) | added(",\"b\":"; {}) | added("[{\"a\":"; {})' >json.json
    given '' toon-pack -t json.json table.json
    gives "$(cat table.json)"
    given '' toon-pack -t bytes.json table.json
    [[ $status -eq 0 && $output == '[4]{a,b}:'* ]]
}

@test "a long text counts the same in parts as its lines do one by one" {
    tiny 'fallback | metaspace("always"; false) | added("\n"; {})' >prefixing.json
    local line="the abcd, 文字中 1234 and a b" each
    each=$(echo "$line" | toon-count -t prefixing.json)
    run --separate-stderr toon-count -t prefixing.json < <(repeated 150000 "$line")
    gives $((each * 150000))
}

#!/usr/bin/env bats
# Every secret here is put together when the test runs, so that no scanner takes it for real.
# shellcheck disable=SC2154,SC2016 # bats sets the results; jq has variables

load helpers

word=$(printf %s sword fish)

# made_up SEED LENGTH [ALPHABET]: the same characters on every run.
made_up() {
    awk -v state="$1" -v left="$2" -v from="${3:-ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789}" \
        'BEGIN { for (left += 3; left--;) {
            state = state * 16807 % 2147483647
            if (++made > 3) printf "%s", substr(from, 1 + state % length(from), 1) } }'
}

hex() {
    made_up "$1" "$2" 0123456789abcdef
}

# redacts TEXT EXPECTED
redacts() {
    given "$1" fact-store --redact
    [[ $status -eq 0 && $output == "$(printf %b "$2")" ]] || show_result
}

@test "a value that a name or a syntax marks as a secret goes, and a second pass changes nothing" {
    mixed=Zk9$(made_up 1 6) hex=$(hex 2 32) random=$(made_up 3 28)
    sed "s/«word»/$word/g; s/«mixed»/$mixed/g; s/«hex»/$hex/g; s/«random»/$random/g" \
        "$ROOT/tests/data/redaction/secrets.txt" >lines
    while IFS= read -r line; do
        printf '%b\n' "$line" | fact-store --redact 2>/dev/null | tee once
        grep -qF '[redacted]' once
        same "$(fact-store --redact <once)" "$(<once)"
    done <lines >clean
    run -1 grep -e "${word:2}" -e "${mixed:2}" -e "${hex:20}" -e "${random:20}" clean
}

@test "hashes, ids, checksums, code and prose stay" {
    while IFS= read -r line; do redacts "$line" "$line"; done <"$ROOT/tests/data/redaction/harmless.txt"
}

@test "only the secret goes" {
    secret=Zk9$(made_up 4 6)
    for text in 'Uid=shop;Pwd=@;Encrypt=True' 'postgres://shop:@\x40db:5432/a' '{"a":"password=@","b":1}' \
        'Cookie: theme=dark; sid=@' 'f(password="@", user="me")' 'curl -u me:@ example.org' '<password>@</password>' \
        'The password is @.' 'Authorization: Bearer @'; do
        redacts "${text/@/$secret}" "${text/@/[redacted]}"
    done
    redacts "password='$(made_up 5 5000 'ab c')x' a" "password='[redacted]' a"
}

@test "a token is known by its service's shape, with no name" {
    for token in "sk-""ant-$(made_up 1 40)" "xox""b-12-$(hex 2 12)" "AK""IA$(made_up 3 16 ABCDEFGH234567)" \
        "gl""pat-$(made_up 4 20)" "shp""at_$(hex 5 32)" "da""pi$(hex 6 32)" "$(hex 7 32)-us""14" \
        "ey""J$(made_up 8 300).$(made_up 9 40).$(made_up 10 43)" "123456789:A$(made_up 11 34)" \
        "hooks.slack.com/""services/T0/B0/$(made_up 12 24)"; do
        redacts "Try ($token)." 'Try ([redacted]).'
    done
}

@test "at least 97 in 100 random values go, with no name or prefix" {
    made_up 13 32000 | fold -w 32 | sed 's/.*/call("&")/' | fact-store --redact >clean
    [ "$(grep -cxF 'call("[redacted]")' clean)" -ge 970 ]
}

@test "a private key goes, whole or cut, and a certificate stays" {
    line=$(made_up 14 64) label='RSA PRIV''ATE KEY'
    for end in "+-----END $label-----\n" ''; do
        redacts "a\n+-----BEGIN $label-----\n+Proc-Type: 4,ENCRYPTED\n+\n+$line\n+$line\n+ab==\n${end}b" 'a\n+[redacted]\nb'
    done
    redacts "\"-----BEGIN $label-----\\\\n$line\\\\n-----END $label-----\"" '"[redacted]"'
    redacts "  |-----BEGIN $label-----\n  |$line\n  |abcd\n  |-----END $label-----" '  |[redacted]'
    redacts " -----BEGIN $label-----\n-$line\n-abcd\n+$line\n+efgh\n -----END $label-----" ' [redacted]'
    redacts "@@\n $line\n $line\n" '@@\n [redacted]'
    certificate="-----BEGIN CERTIFICATE-----\n$line\n$line\n-----END CERTIFICATE-----"
    redacts "$certificate" "$certificate"
    redacts "${certificate#*E-----}" "${certificate#*E-----}"
}

@test "UTF-16 and a byte-order mark hide nothing" {
    printf '\xef\xbb\xbfDB_PASSWORD=%s\r\n' "$word" >marked
    iconv -f UTF-8 -t UTF-16LE <marked >wide
    for file in marked wide; do [ "$(fact-store --redact <$file)" = $'DB_PASSWORD=[redacted]\r' ]; done
}

@test "a fact's fields are redacted by their text and by their names" {
    jq -n --arg word "$word" '{ title: "T", summary: "Set DB_PASSWORD=\($word) first.", relevance_score: 1,
        password: $word, env: [{ name: "API_KEY", value: $word }], max_tokens: 4096 }' | fact-store kb
    satisfies '[.summary, .password, .env[].value, .max_tokens]
        == ["Set DB_PASSWORD=[redacted] first.", "[redacted]", "[redacted]", 4096]' kb/entries.jsonl
}

@test "repetition does not make the time quadratic" {
    for piece in a a. a/ 'key=' 'token="' '"password",' 'a://b:' '-----BEGIN ' 'curl -u ' 'cookie: a=' 'eyJ.' 'sk-' \
        $'kind: Secret\ndata:\n a: $b\n' $'password:\n' ' '; do
        yes -- "$piece" 2>/dev/null | head -c 400000 >many || :
        [[ $piece == *$'\n'* ]] || { tr -d '\n' <many >line && mv line many; }
        (ulimit -t 20 && fact-store --redact <many >/dev/null)
    done
}

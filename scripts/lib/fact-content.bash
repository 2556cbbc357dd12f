# From the content as it was given, to $work/clean without its credentials, to $work/part.N.
# shellcheck disable=SC2154,SC2034 # the script sets and reads the extraction's variables

redact() {
    "$storer" --redact
}

# All of standard input is read, so that its writer meets no closed pipe. Credentials go before any
# split or cut, which could leave half of one unrecognised. The first run only converts to UTF-8.
take_content() {
    if [ "$content" = - ]; then cat; else printf %s "$content"; fi >"$work/content" ||
        die 3 'cannot read the content'
    (
        set -o pipefail
        FACT_REDACT=0 redact <"$work/content" 2>/dev/null | LC_ALL=C tr -d '\000' | redact >"$work/clean"
    ) || exit
    focus=$(printf %s "$focus" | redact) || exit
    [ -z "${FACT_ORIGIN:-}" ] || FACT_ORIGIN=$(printf %s "$FACT_ORIGIN" | redact) || exit
}

# split_into_parts FILE: sets `parts`, and `left_over` to the characters for which they had no room.
split_into_parts() {
    local counts
    counts=$(PART=$work/part. LC_ALL=C awk -v size="$max_characters" -v most="$max_calls" \
        -f "$lib/fact-parts.awk" <"$1") || die 3 'cannot split the content'
    parts=${counts% *} left_over=${counts#* }
}

# toon-fit counts tokens, and parts hold characters, so its budget is found by trying. If none will
# do, or the build has no toon-fit, the last part ends with a line that says how much is missing.
fit_into_parts() {
    local fitter='' room=$((max_characters * max_calls)) tokens try
    tokens=$((room / 3))
    find_command fitter toon-fit || return 0
    for ((try = 0; try < 6 && tokens >= 50 && left_over > 0; try++)); do
        "$fitter" -t o200k_base -n "$tokens" <"$work/clean" >"$work/fitted" || return 0
        split_into_parts "$work/fitted"
        tokens=$((tokens * (95 * room / (room + left_over)) / 100))
    done
}

make_parts() {
    split_into_parts "$work/clean"
    [ "$left_over" -gt 0 ] || return 0
    cut_from_bytes=$(($(wc -c <"$work/content")))
    fit_into_parts
    [ "$seen" -eq 1 ] ||
        say "warning: cut the content of $cut_from_bytes bytes to $max_calls parts (FACT_MAX_CALLS) of $max_characters characters (FACT_MAX_CHARS)"
}

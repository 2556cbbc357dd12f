# What fact-extract.sh remembers between runs: the contents that a store has had, and the
# extractions to try again. Needs common.bash and fact-log.bash.
# shellcheck disable=SC2154,SC2034 # the script sets and reads the extraction's variables

spool=$log_folder/retry
spool_max_files=100
claims=$log_folder/asking
content_sum='' change_sums='' spool_name=''

# checksum TEXT...: a CRC and a length.
checksum() {
    local sum
    sum=$(printf '%s\0' "$@" | cksum) && echo "${sum// /-}"
}

is_plain_file_or_absent() {
    [ ! -L "$1" ] && { [ -f "$1" ] || [ ! -e "$1" ]; }
}

# Sets the checksum of $work/clean, and for a commit those of its change to each file.
sum_content() {
    content_sum=$(checksum "$(<"$work/clean")") change_sums=''
    [ "$type" != commit ] || change_sums=$(
        cd "$work" && CHANGE=change. LC_ALL=C awk -f "$lib/fact-changes.awk" <clean |
            xargs cksum /dev/null | awk '$3 != "/dev/null" { print $1 "-" $2 }'
    )
}

print_seen() {
    ! is_plain_file_or_absent "$store/seen.txt" || [ ! -e "$store/seen.txt" ] || cat -- "$store/seen.txt"
}

# unlisted LINES...: prints those that are no line of standard input.
unlisted() {
    awk '!given { given = $0 == "given"; sub(/\r$/, ""); listed[$0]; next } !($0 in listed)' \
        < <(cat && printf '\ngiven\n' && printf '%s\n' "$@")
}

# An answer takes seconds, in which an amended commit would be asked about again. So a run lists its
# checksums in a claim, which counts for as long as its process lives.
claim_for() {
    [ "$skip_seen" -eq 1 ] && [ "$retry" -eq 0 ] || return 0
    (umask 077 && mkdir -p -- "$claims" &&
        printf '%s\n' "$content_sum" "$change_sums" >"$(claim_name).$1") 2>/dev/null || :
}

claim_name() {
    echo "$claims/$(checksum "$store").$$"
}

drop_claim() {
    [ "$skip_seen" -eq 0 ] || rm -f -- "$(claim_name)".*
}

print_claims() {
    local claim
    for claim in "$claims/$(checksum "$store")".*; do
        if kill -0 "${claim##*.}"; then cat -- "$claim"; else rm -f -- "$claim"; fi
    done 2>/dev/null
}

# Claims come first, since one is dropped only once seen.txt has its lines.
was_seen() {
    { print_claims && print_seen; } >"$work/seen"
    [ -z "$(unlisted "$content_sum" <"$work/seen")" ] ||
        { [ -n "$change_sums" ] && [ -z "$(unlisted "$change_sums" <"$work/seen")" ]; }
}

# After was_seen: of an amended or squashed commit, only the files with new changes are shown.
leave_out_seen_changes() {
    [ -n "$change_sums" ] || return 0
    (
        cd "$work" && unlisted "$change_sums" <seen >unseen && echo "$change_sums" >sums &&
            mv clean uncut && LC_ALL=C awk '
                FILENAME == "unseen" { unseen[$0]; next }
                FILENAME == "sums" { sums[FNR] = $0; next }
                /^diff -/ && (hidden = !(sums[++file] in unseen)) { print $0 "\n[left out: studied earlier]" }
                !hidden' unseen sums uncut >clean
    ) || die 3 'cannot write the content'
}

# A store starts with its first fact, unless content is to be skipped. Then entries.jsonl comes
# first, since a folder that holds only other files is no store.
mark_seen() {
    if [ ! -f "$store/entries.jsonl" ]; then
        [ "$skip_seen" -eq 1 ] || return 0
        mkdir -p -- "$store" && : >>"$store/entries.jsonl" || return
    fi
    is_plain_file_or_absent "$store/seen.txt" || return
    print_seen | unlisted "$content_sum" ${change_sums:+"$change_sums"} >"$work/unseen" &&
        { [ ! -s "$work/unseen" ] || cat "$work/unseen" >>"$store/seen.txt"; }
}

# The oldest first. Their names are digits and a hyphen.
list_spool() {
    # shellcheck disable=SC2010
    ls -tr -- "$spool" 2>/dev/null | grep -xE '[0-9]+-[0-9]+'
}

add_to_spool() (
    umask 077
    mkdir -p -- "$spool" &&
        printf '%s\0' "$type" "$focus" "$store" "${FACT_ORIGIN:-}" "$content" >"$spool/new.$$" &&
        mv -f -- "$spool/new.$$" "$spool/${spool_name:-$(checksum "$store" "$content")}" || exit
    left=$(list_spool | wc -l)
    for name in $(list_spool); do
        [ $((left--)) -gt "$spool_max_files" ] || break
        rm -f -- "$spool/$name"
        say "warning: more than $spool_max_files extractions wait for --retry; gave up the oldest"
    done
)

is_in_spool() {
    [ -e "$spool/$(checksum "$store" "$content")" ]
}

remove_from_spool() {
    [ ! -d "$spool" ] || rm -f -- "$spool/${spool_name:-$(checksum "$store" "$content")}"
}

# take_from_spool NAME: sets the variables of that extraction. Its content is redacted again, since
# it may have been kept under weaker rules.
take_from_spool() {
    local name
    for name in type focus store FACT_ORIGIN content; do
        IFS= read -r -d '' "${name?}" || return
    done 2>/dev/null <"$spool/$1"
    export FACT_ORIGIN
    spool_name=$1
    printf %s "$content" | redact >"$work/clean" || exit
    content=$(<"$work/clean")
    sum_content
}

# What fact-extract.sh remembers between runs: the contents that a store has had, and the
# extractions to try again. Needs common.bash and fact-log.bash.
# shellcheck disable=SC2154,SC2034 # the script sets and reads the extraction's variables

spool=$log_folder/retry
spool_max_files=100

# checksum TEXT...: a CRC and a length.
checksum() {
    local sum
    sum=$(printf '%s\0' "$@" | cksum) && echo "${sum// /-}"
}

is_plain_file_or_absent() {
    [ ! -L "$1" ] && { [ -f "$1" ] || [ ! -e "$1" ]; }
}

was_seen() {
    is_plain_file_or_absent "$store/seen.txt" &&
        grep -qsxF -e "$(checksum "$content")" "$store/seen.txt"
}

# A store starts with its first fact, unless content is to be skipped. Then entries.jsonl comes
# first, since a folder that holds only other files is no store.
mark_seen() {
    if [ ! -e "$store/entries.jsonl" ]; then
        [ "$skip_seen" -eq 1 ] || return 0
        mkdir -p -- "$store" && : >>"$store/entries.jsonl" || return
    fi
    was_seen || { is_plain_file_or_absent "$store/seen.txt" && checksum "$content" >>"$store/seen.txt"; }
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
        mv -f -- "$spool/new.$$" "$spool/$(checksum "$store" "$content")" || exit
    left=$(list_spool | wc -l)
    for name in $(list_spool); do
        [ $((left--)) -gt "$spool_max_files" ] || break
        rm -f -- "$spool/$name"
        say "warning: more than $spool_max_files extractions wait for --retry; gave up the oldest"
    done
)

remove_from_spool() {
    [ ! -d "$spool" ] || rm -f -- "$spool/$(checksum "$store" "$content")"
}

# take_from_spool NAME: sets the variables of that extraction.
take_from_spool() {
    local name
    for name in type focus store FACT_ORIGIN content; do
        IFS= read -r -d '' "${name?}" || return
    done 2>/dev/null <"$spool/$1"
    export FACT_ORIGIN
}

# toon-batch.sh -S: GNU parallel sends each chunk, as a tar file, to a toon-batch.sh elsewhere, and
# the outputs come back the same way. Files travel under numbers, which suit any file system.
# Uses batch-run and batch-state. A run is write_parcels | send_parcels | take_replies.
readonly mode src options work

# It ends each tar file in the stream.
readonly boundary=toon-batch-$$-$RANDOM-$RANDOM-$RANDOM-$RANDOM

need_parallel() {
    [[ $(parallel --version 2>/dev/null </dev/null) == 'GNU parallel'* ]] ||
        die 3 'cannot find GNU parallel, which -S needs'
}

# write_remote_script VERSION UNPACK NAME=VALUE...: it converts the folder "in" to "out" there.
write_remote_script() {
    [ $# -eq 2 ] || printf 'export %q\n' "${@:3}"
    printf 'wanted=%q\nset --' "${1#* }"
    $2 || printf ' --no-unpack'
    printf ' %q' "$mode" in out -j 1 -- ${options[@]+"${options[@]}"}
    # shellcheck disable=SC2016 # for the other machine to expand
    printf '\n%s' 'found=$(toon-batch.sh --version)' \
        'if [ "${found#* }" != "$wanted" ]; then' \
        '    echo "toon-batch.sh: $(uname -n) needs toon-tools $wanted on its PATH" >&2; exit 3' \
        'fi' \
        'toon-batch.sh "$@" 2>log' \
        '[ -d out ] || { cat log >&2; exit 3; }' \
        'rm -rf out/.toon-batch && tar cf - chunk log out'
}

# copy_sources JOBS FOLDER: copies the sources of a file of jobs. Prints lines for
# format_records, which tell decode what is known of their forms.
copy_sources() {
    local name sum form verdict source number=0 copy
    while IFS=$'\t' read -r name _ sum _ form verdict <&8; do
        printf -v source %s/%b "$src" "$name"
        copy=$((++number)).${name##*.}
        [[ $verdict != '!'* && -f $source ]] || continue
        cp "$source" "$2/$copy" 2>/dev/null || rm -f "$2/$copy"
        printf '0\t%s\t%s\t-\t-\t%s\n' "$copy" "$sum" "$form"
    done 8<"$1"
}

# write_parcels CHUNKS VERSION UNPACK NAME=VALUE...
write_parcels() {
    local chunk parcel=$work/parcel
    for ((chunk = 1; chunk <= $1; chunk++)); do
        mkdir -p "$parcel/in/.toon-batch" && echo $chunk >"$parcel/chunk" &&
            write_remote_script "${@:2}" >"$parcel/script" &&
            copy_sources "$work/$chunk.jobs" "$parcel/in" |
            format_records - - >"$parcel/in/.toon-batch/encode" &&
            (cd "$parcel" && tar cf - chunk script in) && printf %s "$boundary" &&
            rm -rf "$parcel" || return
    done
}

# send_parcels LOGINS JOBS LARGEST: JOBS is for -j, or empty, and LARGEST is the most bytes in
# a chunk. Prints the name of each reply's file in the work folder.
send_parcels() {
    # shellcheck disable=SC2016 # for the other machine to expand
    local receive='d=$(mktemp -d) || exit; cd "$d" && tar xf - && cat >/dev/null && bash script'
    (cd "$work" && parallel --plain -S "$1" ${2:+-j "$2"} \
        --pipe -N 1 --recend "$boundary" --remove-rec-sep --block $(($3 + (1 << 20))) \
        --files --results 'reply-{#}' --tmpdir . \
        "sh -c '$receive; rm -rf \"\$d\"'" 9>&-)
}

# take_replies LOGINS CHUNKS RECIPE ORIGIN: fails if the main shell is gone.
take_replies() {
    local file chunk reply=$work/reply returned=0
    trap : PIPE
    while IFS= read -r file; do
        file=$work/${file##*/}
        [ ! -s "$file.err" ] || cat "$file.err" >&2
        if mkdir "$reply" && [ -s "$file" ] && (cd "$reply" && tar xf -) <"$file" &&
            chunk=$(<"$reply/chunk") && [[ $chunk =~ ^[0-9]+$ && -f $work/$chunk.jobs ]]; then
            returned=$((returned + 1))
            run_chunk "$chunk" "$3" "$4" "$reply" </dev/null || return
        fi
        rm -rf "$reply" "$file"
    done
    [ $returned -ne "$2" ] || return 0
    say "not all jobs came back from $1, so the rest are done on this machine"
    printf '\001trouble\n'
}

# toon-batch.sh -S: GNU parallel sends each chunk, as a tar file, to a toon-batch.sh elsewhere, and
# the outputs come back the same way. Files travel under numbers, which suit any file system.
# shellcheck disable=SC2034,SC2154 # the parts of toon-batch.sh share their variables

need_parallel() {
    [[ $(parallel --version 2>/dev/null </dev/null) == 'GNU parallel'* ]] ||
        die 3 'cannot find GNU parallel, which -S needs'
}

# The script that runs on the other machine, beside the folder "in".
write_remote_script() {
    [ ${#settings[@]} -eq 0 ] || printf 'export %q\n' "${settings[@]}"
    printf 'wanted=%q\nset --' "${version#* }"
    $unpack || printf ' --no-unpack'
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

# copy_sources SRC FOLDER NUMBER: copies the sources of the jobs on descriptor 8, which are numbered
# after NUMBER. Prints lines for format_records, which tell decode what is known of their forms.
copy_sources() {
    local name output sum written job_form verdict source target number=$3 copy
    while read_job "$1" ''; do
        copy=$((++number)).${name##*.}
        [[ $verdict != '!'* && -f $source ]] || continue
        cp "$source" "$2/$copy" 2>/dev/null || rm -f "$2/$copy"
        printf '0\t%s\t%s\t-\t-\t%s\n' "$copy" "$sum" "$job_form"
    done
}

write_parcels() {
    local chunk parcel=$work/parcel
    for ((chunk = 1; chunk <= chunks; chunk++)); do
        mkdir -p "$parcel/in/.toon-batch" && echo $chunk >"$parcel/chunk" &&
            write_remote_script >"$parcel/script" &&
            copy_sources "$src" "$parcel/in" $((chunk * most_files)) 8<"$work/$chunk.jobs" |
            format_records - - >"$parcel/in/.toon-batch/encode" &&
            (cd "$parcel" && tar cf - chunk script in) && printf %s "$boundary" &&
            rm -rf "$parcel" || return
    done
}

# came_back REPLY NUMBER EXTENSION LOG: a file that drew any message is converted again here, where
# the message has its real name.
came_back() {
    [[ $1 && -f $1/out/$2.$3 && ! -L $1/out/$2.$3 && $4 != *"in/$2."* ]]
}

# Reads the names of parallel's output files. Fails if the main shell is gone.
take_replies() {
    local file chunk reply=$work/reply returned=0
    trap : PIPE
    while IFS= read -r file; do
        file=$work/${file##*/}
        [ ! -s "$file.err" ] || cat "$file.err" >&2
        if mkdir "$reply" && [ -s "$file" ] && (cd "$reply" && tar xf -) <"$file" &&
            chunk=$(<"$reply/chunk") && [[ $chunk =~ ^[0-9]+$ && -f $work/$chunk.jobs ]]; then
            returned=$((returned + 1))
            run_chunk "$chunk" "$reply" </dev/null || return
        fi
        rm -rf "$reply" "$file"
    done
    [ $returned -ne "$chunks" ] || return 0
    say "not all jobs came back from $logins, so the rest are done on this machine"
    echo "${report_mark}trouble"
}

run_remotely() {
    local boundary=toon-batch-$$-$RANDOM-$RANDOM-$RANDOM-$RANDOM
    # shellcheck disable=SC2016 # for the other machine to expand
    local receive='d=$(mktemp -d) || exit; cd "$d" && tar xf - && cat >/dev/null && bash script'
    # PATH is for the login ":", which is this machine.
    write_parcels | (cd "$work" &&
        PATH=$PATH:$here parallel --plain -S "$logins" ${jobs:+-j "$jobs"} \
        --pipe -N 1 --recend "$boundary" --remove-rec-sep --block $((largest_chunk + (1 << 20))) \
        --files --results 'reply-{#}' --tmpdir . \
        "sh -c '$receive; rm -rf \"\$d\"'" 9>&-) | take_replies
    return "${PIPESTATUS[2]}"
}

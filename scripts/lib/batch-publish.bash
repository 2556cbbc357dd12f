# toon-batch.sh: moving staged outputs into their places, where that loses nobody's work. A process
# costs as much as a small file's conversion, so each one here serves a whole chunk.
# Uses batch-files and batch-modes.
readonly src dest

# compare_staged FILE: turns its lines "staged NAME OUTPUT SUM WRITTEN FORM PATH" into
# "PRESENT PATH OUTPUT SUM NAME SUM FORM", which end with the fields of a record. PRESENT tells what
# is in the output's place. A source that changed meanwhile gets no checksum, and is done again.
compare_staged() {
    local tag name output path sources=() files=()
    while IFS=$'\t' read -r tag name output _ _ _ path; do
        [ "$tag" = staged ] || continue
        printf -v name .//./%b "$name"
        printf -v output .//./%b "$output"
        printf -v path .//./%b "$path"
        [ ! -f "$src/$name" ] || sources+=("$name")
        [ ! -f "$dest/$output" ] || files+=("$output")
        files+=("$path")
    done <"$1"
    {
        [ ${#sources[@]} -eq 0 ] || (cd -P "$src/" && exec cksum "${sources[@]}") | tag_names input
        [ ${#files[@]} -eq 0 ] || (cd -P "$dest/" && exec cksum "${files[@]}") | tag_names output
        exec cat "$1"
    } 2>/dev/null | awk 'BEGIN { FS = OFS = "\t" }
        NF == 1
        NF == 3 { sums[$1, $2] = $3 }
        $1 == "staged" {
            new = sums["output", $7]
            old = sums["output", $3]
            present = new == "" ? "unwritten" : old == new ? "same" : \
                $5 == "any" || old == $5 ? "replaceable" : $5 == "-" ? "foreign" : "changed"
            print present, $7, $3, (new == "" ? "-" : new), $2,
                (sums["input", $2] == $4 ? $4 : "-"), $6
        }'
}

# may_replace SOURCE TARGET PRESENT
may_replace() {
    local hint='move it away, or give --force to replace it'
    if [[ $3 == unwritten || -L $2 ]]; then
        refuse 3 "$1: cannot write $2"
    elif [[ ! -e $2 || $3 == same ]]; then
        return 0
    elif [ "$3" = foreign ]; then
        refuse 1 "$1: kept $2, as no record shows that it was written here" "$hint"
    elif [ "$3" = changed ]; then
        refuse 1 "$1: kept $2, as it has changed since it was written" "$hint"
    elif [ ! -w "$2" ]; then
        refuse 3 "$1: cannot replace $2: Permission denied"
    fi
}

move_into() {
    mv -f "$@"
}

# publish FILE: the file holds what convert_jobs printed. Prints a line for each job: its
# status, and after a 0 the fields for format_records. A job that gets no line has failed.
publish() {
    local present staged output sum name rest source target path job folder=''
    local new='' old='' created=() sources=() moves=() paths=() fields=()
    compare_staged "$1" >"$1.compared"
    while IFS=$'\t' read -r present staged output sum name rest <&8; do
        [ -n "$staged" ] || { echo "$present" && continue; }
        printf -v source %s/%b "$src" "$name"
        printf -v target %s/%b "$dest" "$output"
        printf -v path %s/%b "$dest" "$staged"
        may_replace "$source" "$target" "$present" || { echo $? && continue; }
        if [ "$present" = same ]; then
            old+=$name$'\t'$output$'\n' path=''
        elif [ -e "$target" ]; then
            old+=$name$'\t'$staged$'\n' moves+=("$path" "${target%/*}")
        else
            new+=$name$'\t'$staged$'\n' moves+=("$path" "${target%/*}") created+=("$path")
        fi
        sources+=("$source") paths+=("$path") fields+=("$output"$'\t'"$sum"$'\t'"$name"$'\t'"$rest")
        [ "${source%/*}" != "$folder" ] || continue
        folder=${source%/*}
        while [ "$source" != "$src" ]; do source=${source%/*} && sources+=("$source/"); done
    done 8<"$1.compared"
    [ ${#paths[@]} -gt 0 ] || return 0
    if all_can_read "${sources[@]}"; then
        [ ${#created[@]} -eq 0 ] || chmod +rw "${created[@]}"
    else
        grant_modes "$new" +rw && restrict_modes "$old"
    fi || refuse 3 "cannot set the modes of the outputs in $dest" || return
    by_folder move_into ${moves[@]+"${moves[@]}"}
    for ((job = 0; job < ${#paths[@]}; job++)); do
        [ -e "${paths[job]}" ] && echo 3 || printf '0\t%s\n' "${fields[job]}"
    done
}

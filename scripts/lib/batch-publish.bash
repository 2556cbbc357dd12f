# toon-batch.sh: moving staged outputs into their places, where that loses nobody's work.

# compare_staged SRC DEST STAGED: turns "NAME OUTPUT SUM WRITTEN FORM STAGED" into
# "PRESENT STAGED OUTPUT SUM NAME SUM FORM", which ends with the fields of a record. PRESENT tells
# what is in the output's place. A source that changed meanwhile gets no checksum, and is done again.
compare_staged() {
    {
        column 1 "$3" | checksums "$1" input
        column 6 "$3" | checksums "$2" sum
        column 2 "$3" | checksums "$2" sum
        printf '%s\n' "$3"
    } | awk 'BEGIN { FS = OFS = "\t" }
        NF == 3 { sums[$1, $2] = $3 }
        NF == 6 {
            new = sums["sum", $6]
            old = sums["sum", $2]
            present = new == "" ? "unwritten" : old == new ? "same" : \
                $4 == "any" || old == $4 ? "replaceable" : $4 == "-" ? "foreign" : "changed"
            print present, $6, $2, (new == "" ? "-" : new), $1,
                (sums["input", $1] == $3 ? $3 : "-"), $5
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

# publish SRC DEST RESULTS: takes what convert_jobs printed. Prints a line for each job: its status,
# and after a 0 the fields for format_records.
publish() {
    local jobs present staged output sum name rest source target path job
    local new='' old='' moves=() paths=() fields=()
    printf '%s\n' "$3" | awk 'NF == 1'
    jobs=$(printf '%s\n' "$3" | awk 'sub(/^staged\t/, "")')
    while IFS=$'\t' read -r present staged output sum name rest <&8; do
        printf -v source %s/%b "$1" "$name"
        printf -v target %s/%b "$2" "$output"
        printf -v path %s/%b "$2" "$staged"
        may_replace "$source" "$target" "$present" || { echo $? && continue; }
        if [ "$present" = same ]; then
            old+=$name$'\t'$output$'\n' path=''
        else
            [ -e "$target" ] && old+=$name$'\t'$staged$'\n' || new+=$name$'\t'$staged$'\n'
            moves+=("$path" "${target%/*}")
        fi
        paths+=("$path") fields+=("$output"$'\t'"$sum"$'\t'"$name"$'\t'"$rest")
    done 8< <(compare_staged "$1" "$2" "$jobs")
    # Jobs that get no line count as failed.
    grant_modes "$1" "$2" "$new" +rw && restrict_modes "$1" "$2" "$old" ||
        refuse 3 "cannot set the modes of the outputs in $2" || return
    by_folder move_into ${moves[@]+"${moves[@]}"}
    for ((job = 0; job < ${#paths[@]}; job++)); do
        [ -e "${paths[job]}" ] && echo 3 || printf '0\t%s\n' "${fields[job]}"
    done
}

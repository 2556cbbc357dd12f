# toon-batch.sh: converting a chunk's sources. Outputs go to a private staging folder beside their
# place, so that they can be looked at before they replace anything.
# shellcheck disable=SC2034,SC2154 # read_job fills variables; convert_jobs reads the run's settings

# refuse STATUS TEXT [HINT]
refuse() {
    say "$2"
    [ $# -lt 3 ] || printf '  hint: %s\n' "$3" >&2
    return "$1"
}

# on_stages DEST STAGE FILE COMMAND...: runs it on the staging folders of the jobs in the file.
on_stages() {
    local output verdict folder last='' stages=()
    while IFS=$'\t' read -r _ output _ _ _ verdict; do
        folder=/$output
        [[ $verdict != '!'* && ${folder%/*}/ != "$last" ]] || continue
        last=${folder%/*}/
        printf -v folder %s%b%s "$1" "$last" "$2"
        stages+=("$folder")
    done <"$3"
    [ ${#stages[@]} -eq 0 ] || "${@:4}" "${stages[@]}"
}

# check_job SOURCE TARGET VERDICT IN-PLACE: refuses a job that cannot be done.
check_job() {
    if ! $4 && [[ $1 -ef $2 ]]; then
        refuse 1 "$1: its output $2 is a link to it; remove the link"
    elif [[ $3 == '!'* ]]; then
        refuse 1 "$1: ${3#!}"
    elif [[ -e $1 && ! -f $1 ]]; then
        refuse 1 "$1: not a regular file"
    elif [[ -e $2 && ! -f $2 ]]; then
        refuse 3 "$1: cannot replace $2, which is not a regular file"
    fi
}

# stage_content SOURCE CONTENT STAGED TARGET: stages a copy, with the mode and owner of the target.
stage_content() {
    if [[ -w $4 && -r $4 ]]; then
        cp -p "$4" "$3" && cat "$2" >"$3" && sync "$3"
    else
        cp "$2" "$3" && chmod 600 "$3"
    fi || refuse 3 "$1: cannot write $4"
}

# A filter gives its output the mode and owner of the file that it replaces, here a second name.
link_into() {
    ln "$@" 2>/dev/null || cp -p "$@" 2>/dev/null
}

# convert_jobs FILE NUMBER STAGE REPLY: its jobs are numbered after NUMBER, and REPLY is the folder
# of what another machine made of them, or empty. Prints a line for each:
#
#   STATUS                                      it failed
#   0 OUTPUT SUM NAME SUM FORM                  it was upgraded in place
#   staged NAME OUTPUT SUM WRITTEN FORM STAGED  it waits for publish
#
# Reports progress on descriptor 3, and stops and fails if nobody is listening there.
convert_jobs() {
    local name output sum written job_form verdict source target number=$2 log='' heard=0
    local file staged content option line status links=() queue=() lines=() sources=()
    [ -z "$4" ] || log=$(<"$4/log")
    trap : PIPE
    while [ $heard -eq 0 ] && read_job "$src" "$dest"; do
        number=$((number + 1)) file=${output##*/} staged=${target%/*}/$3/${target##*/}
        content='' option=''
        ! came_back "$4" $number "${output##*.}" "$log" || content=$4/out/$number.${output##*.}
        [ "$verdict" != 'its output came from another tree' ] ||
            say "$source: $verdict, and is replaced"
        check_job "$source" "$target" "$verdict" "$in_place" &&
            if [[ $content ]]; then
                :
            elif [ "$mode" = upgrade ]; then
                content=$work/$2.toon
                [ -e "$content" ] || (umask 077 && : >"$content")
                write_upgrade "$source" >"$content"
            elif [ "$mode" = decode ]; then
                settle_form job_form "$source" "$job_form" "${reader[@]}" &&
                    { [ "$job_form" = plain ] || option=--unpack; }
            fi
        status=$?
        printf -v line 'staged\t%s\t%s\t%s\t%s\t%s\t%s' "$name" "$output" "$sum" "$written" \
            "$job_form" "${output%"$file"}$3/$file"
        if [ $status -ne 0 ]; then
            echo $status
        elif [ -z "$content" ]; then
            [[ ! -w $target || ! -r $target ]] || links+=("$target" "${staged%/*}")
            queue+=("$option" "$staged" "$source") lines+=("$line") sources+=("$source")
            continue
        elif $in_place; then
            replace_in_place "$source" "$sum" "$content" $number && sum=$(cksum <"$content") &&
                printf '0\t%s\t%s\t%s\t%s\t-\n' "$output" "$sum" "$name" "$sum" || echo 3
        else
            stage_content "$source" "$content" "$staged" "$target" && printf '%s\n' "$line" || echo 3
        fi
        echo "${report_mark}step" 2>/dev/null >&3 || heard=1
    done 8<"$1"
    [ ! -e "$work/$2.toon" ] || rm -f "$work/$2.toon"
    [[ $heard -eq 0 && ${#queue[@]} -gt 0 ]] || return $heard

    local statuses job=0
    by_folder link_into ${links[@]+"${links[@]}"}
    statuses=$(sh "$lib/batch-filter.sh" ${#filter[@]} "${filter[@]}" "${queue[@]}") || heard=1
    for status in $statuses; do
        [ "$status" -le 3 ] || say "${sources[job]}: the conversion ended with status $status"
        [ "$status" -ne 0 ] || status=${lines[job]}
        printf '%s\n' "$status"
        job=$((job + 1))
    done
    return $heard
}

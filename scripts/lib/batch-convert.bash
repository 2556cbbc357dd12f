# toon-batch.sh: converting a chunk's sources. Outputs go to a private staging folder beside their
# place, so that they can be looked at before they replace anything. Uses batch-files,
# batch-sources, batch-forms and batch-upgrade. JOBS is a file of the jobs that batch-plan.awk
# describes, and ID a number that no other chunk has.
readonly mode src dest options filter lib

# on_stages JOBS ID COMMAND...: runs it on the chunk's staging folders.
on_stages() {
    local output verdict folder last='' stages=()
    while IFS=$'\t' read -r _ output _ _ _ verdict; do
        folder=/$output
        [[ $verdict != '!'* && ${folder%/*}/ != "$last" ]] || continue
        last=${folder%/*}/
        printf -v folder %s%b.toon-stage.%s "$dest" "$last" "$2"
        stages+=("$folder")
    done <"$1"
    [ ${#stages[@]} -eq 0 ] || "${@:3}" "${stages[@]}"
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

# came_back REPLY FILE LOG: a file that drew any message is converted again here, where the message
# has its real name.
came_back() {
    [[ -f $1/out/$2 && ! -L $1/out/$2 && $3 != *"in/${2%.*}."* ]]
}

# convert_jobs JOBS ID REPLY: REPLY is the folder of what another machine made of the jobs, or
# empty. Prints a line for each:
#
#   STATUS                                      it failed
#   0 OUTPUT SUM NAME SUM FORM                  it was upgraded in place
#   staged NAME OUTPUT SUM WRITTEN FORM STAGED  it waits for publish
#
# Reports steps to follow_workers on descriptor 3, and stops and fails if nobody is listening.
convert_jobs() {
    local list=$1 id=$2 reply=$3 in_place=false log='' heard=0
    local name output sum written form verdict source target number=0 stage=.toon-stage.$2
    local file staged content option line status links=() queue=() lines=() sources=()
    ! is_in_place || in_place=true
    [ -z "$reply" ] || log=$(<"$reply/log")
    trap : PIPE
    while [ $heard -eq 0 ] && IFS=$'\t' read -r name output sum written form verdict <&8; do
        printf -v source %s/%b "$src" "$name"
        printf -v target %s/%b "$dest" "$output"
        file=${output##*/} staged=${target%/*}/$stage/${target##*/} content='' option=''
        if [[ $reply ]] && came_back "$reply" "$((++number)).${output##*.}" "$log"; then
            content=$reply/out/$number.${output##*.}
        fi
        [ "$verdict" != 'its output came from another tree' ] ||
            say "$source: $verdict, and is replaced"
        check_job "$source" "$target" "$verdict" "$in_place" &&
            if [[ $content ]]; then
                :
            elif [ "$mode" = upgrade ]; then
                content=$list.toon
                [ -e "$content" ] || (umask 077 && : >"$content")
                write_upgrade "$source" >"$content"
            elif [ "$mode" = decode ]; then
                settle_form form "$source" "$form" && { [ "$form" = plain ] || option=--unpack; }
            fi
        status=$?
        printf -v line 'staged\t%s\t%s\t%s\t%s\t%s\t%s' "$name" "$output" "$sum" "$written" \
            "$form" "${output%"$file"}$stage/$file"
        if [ $status -ne 0 ]; then
            echo $status
        elif [ -z "$content" ]; then
            [[ ! -w $target || ! -r $target ]] || links+=("$target" "${staged%/*}")
            queue+=("$option" "$staged" "$source") lines+=("$line") sources+=("$source")
            continue
        elif $in_place; then
            replace_in_place "$source" "$sum" "$content" "$id" && sum=$(cksum <"$content") &&
                printf '0\t%s\t%s\t%s\t%s\t-\n' "$output" "$sum" "$name" "$sum" || echo 3
        else
            stage_content "$source" "$content" "$staged" "$target" &&
                printf '%s\n' "$line" || echo 3
        fi
        printf '\001step\n' 2>/dev/null >&3 || heard=1
    done 8<"$list"
    [ ! -e "$list.toon" ] || rm -f "$list.toon"
    [[ $heard -eq 0 && ${#queue[@]} -gt 0 ]] || return $heard

    local statuses job=0
    by_folder link_into ${links[@]+"${links[@]}"}
    set -- "$filter" ${options[@]+"${options[@]}"}
    statuses=$(sh "$lib/batch-filter.sh" $# "$@" "${queue[@]}") || heard=1
    for status in $statuses; do
        [ "$status" -le 3 ] || say "${sources[job]}: the conversion ended with status $status"
        [ "$status" -ne 0 ] || status=${lines[job]}
        printf '%s\n' "$status"
        job=$((job + 1))
    done
    return $heard
}

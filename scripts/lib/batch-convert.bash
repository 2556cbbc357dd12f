# toon-batch.sh: converting the one file that read_job has read. Functions return an exit status.
# shellcheck disable=SC2034,SC2154 # the parts of toon-batch.sh share their variables

# Temporary files are numbered from here, so that one left by an earlier run is not in the way.
first_temporary=$((RANDOM << 8))

# refuse STATUS REASON
refuse() {
    say "$src/$name: $2"
    return "$1"
}

# write_upgrade FILE: prints what the file should become.
write_upgrade() {
    local old_said new_said old new
    [[ -f $1 || ! -e $1 ]] || refuse 1 'not a regular file' || return
    old_said=$("${old_reader[@]}" "$1" 2>&1 >/dev/null)
    old=$?
    new_said=$("${reader[@]}" "$1" 2>&1 >/dev/null)
    new=$?
    if [[ $old -eq 1 && $new -eq 0 ]]; then
        [ -z "$new_said" ] || printf '%s\n' "$new_said" >&2
        cat "$1" || return 3
    elif [[ $old -ne 0 || $new -gt 1 ]]; then
        [ -z "$old_said" ] || printf '%s\n' "$old_said" >&2
        [[ -z $new_said || $new_said == "$old_said" ]] || printf '%s\n' "$new_said" >&2
        refuse $((old > 1 || new > 1 ? 3 : 1)) 'cannot be read as TOON 3 or 4.4, and is left alone'
    elif [ -n "$old_said" ]; then
        printf '%s\n' "$old_said" >&2
        refuse 1 'left alone, as it may not mean what it seems to'
    elif [ $new -eq 0 ] &&
        ! cmp -s <("${old_reader[@]}" "$1") <("${reader[@]}" "$1" 2>/dev/null); then
        refuse 1 'left alone, as TOON 3 reads its # lines as data and 4.4 as comments'
        echo '  hint: if they are data, pipe it through toon-decode --spec 3 and toon-encode' >&2
        return 1
    else
        "${old_reader[@]}" ${expand_paths:+"$expand_paths"} "$1" | "${writer[@]}" && return
        refuse $((PIPESTATUS[0] > 1 || PIPESTATUS[1] > 1 ? 3 : 1)) 'not upgraded'
    fi
}

# publish FILE: gives the target this content in one step, keeping its mode as -o does.
publish() {
    local path=$target link temporary hops=0
    ! cmp -s "$1" "$target" || return 0
    while $in_place && [[ -L $path && $((hops++)) -lt 40 ]]; do
        link=$(readlink -n "$path" && echo .)
        [[ $link == /* ]] && path=${link%.} || path=${path%/*}/${link%.}
    done
    printf -v temporary '%s/.toon-%06x' "${path%/*}" $((first_temporary + job_number))
    if [[ -L $path || (-e $path && ! (-f $path && -w $path)) ]]; then
        refuse 3 "cannot replace $target"
    elif ! (set -C && { [ ! -e "$path" ] || umask 077; } && : >"$temporary"); then
        refuse 3 "cannot write $target"
    else
        replace_file "$1" "$temporary" "$path" || { rm -f "$temporary" && return 3; }
    fi
}

# replace_file CONTENT TEMPORARY PATH
replace_file() {
    # The old content is given up only once the new is on the disk.
    if [ -e "$3" ]; then
        cp -p "$3" "$2" && cat "$1" >"$2" && sync "$2"
    else
        cat "$1" >"$2"
    fi || refuse 3 "cannot write $target" || return
    if [ "$source" -ef "$3" ]; then
        [ "$(cksum <"$source")" = "$sum" ] ||
            refuse 3 'changed during the run, and is left for the next' || return
        sum=$(cksum <"$2")
    fi
    mv -f "$2" "$3" || refuse 3 "cannot write $target"
}

# Sets `queued` if all that remains is to run the filter.
convert() {
    queued=false
    [ "$verdict" != 'its output came from another tree' ] || say "$source: $verdict, and is replaced"
    if ! $in_place && [[ $source -ef $target ]]; then
        refuse 1 "its output $output is a link to it; remove the link"
    elif [[ $verdict == '!'* ]]; then
        refuse 1 "${verdict#!}"
    elif [[ -e $source && ! -f $source ]]; then
        refuse 1 'not a regular file'
    elif [[ -e $target && ! -f $target ]]; then
        refuse 3 "cannot replace $target, which is not a regular file"
    elif [ -n "$reply" ] && came_back; then
        publish "$reply/out/$job_number.${output##*.}"
    elif [ "$mode" = upgrade ]; then
        write_upgrade "$source" >"$scratch" && publish "$scratch"
    else
        queued=true
    fi
}

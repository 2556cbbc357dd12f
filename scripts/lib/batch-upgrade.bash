# toon-batch.sh upgrade: one file. Functions return an exit status.
readonly options encoder decoder

# write_upgrade FILE: prints what the file should become.
write_upgrade() {
    local option last='' expand_paths='' old_said new_said old new
    local reader=("$decoder" -c) writer=("$encoder")
    for option in ${options[@]+"${options[@]}"}; do
        [[ $option != --indent* && $last != --indent ]] || reader+=("$option")
        if [ "$option" = --expand-paths ]; then expand_paths=$option; else writer+=("$option"); fi
        last=$option
    done
    local old_reader=("${reader[@]}" --spec 3)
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
        refuse $((old > 1 || new > 1 ? 3 : 1)) \
            "$1: cannot be read as TOON 3 or 4.4, and is left alone"
    elif [ -n "$old_said" ]; then
        printf '%s\n' "$old_said" >&2
        refuse 1 "$1: left alone, as it may not mean what it seems to"
    elif [ $new -eq 0 ] &&
        ! cmp -s <("${old_reader[@]}" "$1") <("${reader[@]}" "$1" 2>/dev/null); then
        refuse 1 "$1: left alone, as TOON 3 reads its # lines as data and 4.4 as comments" \
            'if they are data, pipe it through toon-decode --spec 3 and toon-encode'
    else
        "${old_reader[@]}" ${expand_paths:+"$expand_paths"} "$1" | "${writer[@]}" && return
        refuse $((PIPESTATUS[0] > 1 || PIPESTATUS[1] > 1 ? 3 : 1)) "$1: not upgraded"
    fi
}

# replace_in_place FILE SUM CONTENT NUMBER: if the file still has this checksum, gives it the
# content in one step, keeping its mode as -o does. NUMBER is one that no other worker has.
replace_in_place() {
    local path=$1 link temporary status hops=0
    ! cmp -s "$3" "$1" || return 0
    while [[ -L $path && $((hops++)) -lt 40 ]]; do
        link=$(readlink -n "$path" && echo .)
        [[ $link == /* ]] && path=${link%.} || path=${path%/*}/${link%.}
    done
    printf -v temporary '%s/.toon-%06x' "${path%/*}" $(($4 & 0xffffff))
    [[ ! -L $path && -f $path && -w $path ]] || refuse 3 "$1: cannot replace it" || return
    (set -C && umask 077 && : >"$temporary") || refuse 3 "$1: cannot write it" || return
    # The old content is given up only once the new is on the disk.
    if ! { cp -p "$path" "$temporary" && cat "$3" >"$temporary" && sync "$temporary"; }; then
        refuse 3 "$1: cannot write it"
    elif [ "$(cksum <"$path")" != "$2" ]; then
        refuse 3 "$1: changed during the run, and is left for the next"
    else
        mv -f "$temporary" "$path" || refuse 3 "$1: cannot write it"
    fi
    status=$?
    [ $status -eq 0 ] || rm -f "$temporary"
    return $status
}

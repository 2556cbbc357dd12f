# toon-batch.sh --check: listing what is stale. It writes no file, so it has no here-strings either.
# shellcheck disable=SC2034,SC2154 # the parts of toon-batch.sh share their variables

# write_output SOURCE FORM: prints what its output should hold.
write_output() {
    local file_form option=''
    [[ -f $1 || ! -e $1 ]] || refuse 1 "$1: not a regular file" || return
    case $mode in
    upgrade) write_upgrade "$1" ;;
    decode)
        settle_form file_form "$1" "$2" "${reader[@]}" || return
        [ "$file_form" = plain ] || option=--unpack
        "${filter[@]}" ${option:+"$option"} -o - "$1"
        ;;
    *) "${filter[@]}" -o - "$1" ;;
    esac
}

# compare_output SOURCE FORM TARGET: converts the source afresh. Returns 0 if the target is the
# result, 4 if it is not, and otherwise 1 or 3 as the conversion failed.
compare_output() {
    write_output "$1" "$2" 2>/dev/null | cmp -s - "$3" && return
    [ "${PIPESTATUS[1]}" -le 2 ] || die 3 'cannot run cmp'
    # cmp stops at the first difference, which hides how the conversion would have ended.
    write_output "$1" "$2" >/dev/null
    case $? in
    0) return 4 ;;
    1) return 1 ;;
    *) return 3 ;;
    esac
}

# report_stale FOLDER NAME REASON
report_stale() {
    printf '%s/%s: %s\n' "${1//[[:cntrl:]]/?}" "$2" "$3" || exit 3
    worst=$((worst > 1 ? worst : 1))
}

# list_stale SRC DEST PLAN IN-PLACE
list_stale() {
    local name output sum written job_form verdict source target rejected='cannot be converted'
    ! $4 || rejected='cannot be upgraded'
    while read_job "$1" "$2"; do
        ! $4 || verdict='needs upgrading'
        case $verdict in
        'needs upgrading' | 'no record of its output' | 'the output changed')
            compare_output "$source" "$job_form" "$target"
            case $? in
            0) continue ;;
            1) verdict=$rejected ;;
            3) verdict=$rejected worst=3 ;;
            esac
            ;;
        esac
        report_stale "$1" "$name" "${verdict#!}"
    done 8< <(printf %s "$3")
}

# list_too_readable SRC DEST PAIRS
list_too_readable() {
    local comparison path IFS=$'\n'
    comparison=$(too_readable "$@") || die 3 "cannot list the modes in $2"
    for path in $(column 3 "$comparison" | sort); do
        [[ $path == .toon-batch/* ]] || report_stale "$2" "$path" 'more readable than its source'
    done
}

# toon-batch.sh --check: listing what is stale. It writes no file, so it has no here-strings either.
# Uses batch-files, batch-sources, batch-forms, batch-modes and batch-upgrade. A list_ function
# returns 1 if it listed anything, and 3 if it could not read something.
readonly mode src dest options filter

# write_output SOURCE FORM: prints what the source's output should hold.
write_output() {
    local form command=("$filter" ${options[@]+"${options[@]}"})
    [[ -f $1 || ! -e $1 ]] || refuse 1 "$1: not a regular file" || return
    if [ "$mode" = upgrade ]; then
        write_upgrade "$1"
        return
    elif [ "$mode" = decode ]; then
        settle_form form "$1" "$2" || return
        [ "$form" = plain ] || command+=(--unpack)
    fi
    "${command[@]}" -o - "$1"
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

# print_stale FOLDER NAME REASON
print_stale() {
    printf '%s/%s: %s\n' "${1//[[:cntrl:]]/?}" "$2" "$3" || exit 3
}

# list_stale PLAN: PLAN is the jobs that batch-plan.awk describes.
list_stale() {
    local in_place=false rejected='cannot be converted' status=0
    local name output form verdict source target
    ! is_in_place || in_place=true rejected='cannot be upgraded'
    while IFS=$'\t' read -r name output _ _ form verdict <&8; do
        ! $in_place || verdict='needs upgrading'
        case $verdict in
        'needs upgrading' | 'no record of its output' | 'the output changed')
            printf -v source %s/%b "$src" "$name"
            printf -v target %s/%b "$dest" "$output"
            compare_output "$source" "$form" "$target"
            case $? in
            0) continue ;;
            1) verdict=$rejected ;;
            3) verdict=$rejected status=3 ;;
            esac
            ;;
        esac
        print_stale "$src" "$name" "${verdict#!}"
        status=$((status ? status : 1))
    done 8< <(printf %s "$1")
    return $status
}

# list_too_readable PAIRS
list_too_readable() {
    local comparison path status=0 IFS=$'\n'
    [ -n "$1" ] || return 0
    comparison=$(too_readable "$1") || die 3 "cannot list the modes in $dest"
    for path in $(column 3 "$comparison" | sort); do
        [[ $path != .toon-batch/* ]] || continue
        print_stale "$dest" "$path" 'more readable than its source'
        status=1
    done
    return $status
}

# list_orphan OUTPUT
list_orphan() {
    print_stale "$dest" "$1" 'its source has gone'
    return 1
}

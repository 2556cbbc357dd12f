# toon-batch.sh --check: listing what is stale. It writes no file, so it has no here-strings either.
# shellcheck disable=SC2034,SC2154 # the parts of toon-batch.sh share their variables

# Prints what the target should hold.
write_output() {
    if [ "$mode" = upgrade ]; then
        write_upgrade "$source"
    else
        [[ -f $source || ! -e $source ]] || refuse 1 'not a regular file' || return
        "${filter[@]}" -o - "$source"
    fi
}

# compare_output IF-DIFFERENT IF-REJECTED: converts the source afresh, and succeeds if the target
# is the result. Otherwise sets `verdict`.
compare_output() {
    write_output 2>/dev/null | cmp -s - "$target" && return
    [ "${PIPESTATUS[1]}" -le 2 ] || die 3 'cannot run cmp'
    # cmp stops at the first difference, which hides how the conversion would have ended.
    write_output >/dev/null
    case $? in
    0) verdict=$1 ;;
    1) verdict=$2 ;;
    *) verdict=$2 worst=3 ;;
    esac
    return 1
}

# report_stale FOLDER NAME REASON
report_stale() {
    printf '%s/%s: %s\n' "${1//[[:cntrl:]]/?}" "$2" "$3" || exit 3
    worst=$((worst > 1 ? worst : 1))
}

list_stale() {
    local name output sum verdict source target
    while read_job; do
        if $in_place; then
            compare_output 'needs upgrading' 'cannot be upgraded' && continue
        elif [ "$verdict" = 'no record of its output' ]; then
            compare_output "$verdict" 'cannot be converted' && continue
        fi
        report_stale "$src" "$name" "${verdict#!}"
    done 8< <(printf %s "$plan")
}

# toon-batch.sh --exclude. Globs become tests for find, so that an excluded folder is never opened.

# Five words for each: -o, -name or -path, a pattern, and "-type d" or a test that all pass.
exclusions=()

add_exclusion() {
    local glob=$1 only=(-name '*')
    [[ $glob != */ ]] || glob=${glob%/} only=(-type d)
    glob=${glob#'**/'}
    case $glob in
    '' | . | / | ./) usage_error "--exclude takes a pattern for names below SRC, not '$1'" ;;
    /* | ./*) exclusions+=(-o -path ".//./${glob#*/}" "${only[@]}") ;;
    */*) exclusions+=(-o -path ".//./$glob" "${only[@]}" -o -path ".//./*/$glob" "${only[@]}") ;;
    *) exclusions+=(-o -name "$glob" "${only[@]}") ;;
    esac
}

# is_excluded NAME: what find would make of a file that is not there to be found.
is_excluded() {
    local path=.//./$1 is_folder=false subject i
    while [ "$path" != .//. ]; do
        for ((i = 0; i < ${#exclusions[@]}; i += 5)); do
            [ "${exclusions[i + 3]}" != -type ] || $is_folder || continue
            [ "${exclusions[i + 1]}" = -path ] && subject=$path || subject=${path##*/}
            # shellcheck disable=SC2254 # a pattern
            case $subject in ${exclusions[i + 2]}) return 0 ;; esac
        done
        path=${path%/*} is_folder=true
    done
    return 1
}

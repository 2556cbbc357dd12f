# toon-batch.sh --exclude. Globs become tests for find, so that an excluded folder is never opened.

# Eight words for each: -o TEST PATTERN, "-type d" or a test that all pass, and ! -path TOO-DEEP.
exclusions=()

add_exclusion() {
    local glob=$1 only=(-name '*') slashes too_deep=nothing
    [[ $glob != */ ]] || glob=${glob%/} only=(-type d)
    glob=${glob#'**/'}
    case $glob in
    '' | . | / | ./) usage_error "--exclude takes a pattern for names below SRC, not '$1'" ;;
    /* | ./*)
        # find's wildcards match slashes, which would make /*.json leave out every file.
        slashes=${glob//[!\/]/}
        [[ $glob == *'**'* ]] || too_deep=".//./${slashes//\//*/}*"
        exclusions+=(-o -path ".//./${glob#*/}" "${only[@]}" ! -path "$too_deep")
        ;;
    */*)
        exclusions+=(-o -path ".//./$glob" "${only[@]}" ! -path "$too_deep")
        exclusions+=(-o -path ".//./*/$glob" "${only[@]}" ! -path "$too_deep")
        ;;
    *) exclusions+=(-o -name "$glob" "${only[@]}" ! -path "$too_deep") ;;
    esac
}

# is_excluded NAME: what find would make of a file that is not there to be found.
# shellcheck disable=SC2254 # the words are patterns
is_excluded() {
    local path=.//./$1 is_folder=false subject i
    while [ "$path" != .//. ]; do
        for ((i = 0; i < ${#exclusions[@]}; i += 8)); do
            [ "${exclusions[i + 3]}" != -type ] || $is_folder || continue
            case $path in ${exclusions[i + 7]}) continue ;; esac
            [ "${exclusions[i + 1]}" = -path ] && subject=$path || subject=${path##*/}
            case $subject in ${exclusions[i + 2]}) return 0 ;; esac
        done
        path=${path%/*} is_folder=true
    done
    return 1
}

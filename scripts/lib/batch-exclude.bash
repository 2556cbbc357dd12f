# toon-batch.sh --exclude. Globs become tests for find, so that an excluded folder is never opened.
# shellcheck disable=SC2034 # the parts of toon-batch.sh share their variables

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

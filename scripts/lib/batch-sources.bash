# toon-batch.sh: which files are sources. Uses batch-files.
readonly mode src dest excluded

# The globs as tests for find, so that an excluded folder is never opened. Eight words for each:
# -o TEST PATTERN, "-type d" or a test that all pass, and ! -path TOO-DEEP.
exclusions=()

# add_exclusion GLOB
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

for glob in ${excluded[@]+"${excluded[@]}"}; do add_exclusion "$glob"; done
readonly exclusions

# find_included EXPRESSION...: runs find in SRC, on all but what is excluded or is a run's own.
find_included() {
    (cd -P "$src/" && exec find .//. -path './/./*' \( -name .toon-batch -o \
        -type d -name '.toon-stage.*' ${exclusions[@]+"${exclusions[@]}"} \) -prune -o "$@")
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

# Prints "source NAME OUTPUT" for each. Links to folders are not followed. Fails if part of SRC
# cannot be listed.
list_sources() {
    local names=(-iname '*.json' -o -iname '*.jsonl' -o -iname '*.ndjson') extension=.toon
    case $mode in
    decode) names=(-iname '*.toon') extension=.json ;;
    upgrade) names=(-iname '*.toon') extension='' ;;
    esac
    find_included ! -type d \( "${names[@]}" \) -print |
        extension=$extension skip=$(path_between "$src" "$dest") tag_names source | sort
}

# has_gone NAME: not being listed is no proof, as it may lie behind a link, even a broken one.
has_gone() {
    local path=$src/$1
    [[ ! -e $path || -d $path ]] || return
    until [[ -e $path || -L $path || $path == "$src" ]]; do path=${path%/*}; done
    [[ $path == "$src" || (! -L $path && (! -d $path || -x $path)) ]]
}

# Only an upgrade makes a source its own output.
is_in_place() {
    [[ $mode == upgrade && $src/ -ef $dest/ ]]
}

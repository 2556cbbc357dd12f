# toon-batch.sh: what is stale. Planning writes no file, so it has no here-strings either.
#
# In lists and records a name is one line, with the escapes that printf's %b undoes.
# shellcheck disable=SC2034,SC2154 # the parts of toon-batch.sh share their variables

# on_files FOLDER SCRIPT: runs the sh script there, with the names that it reads as arguments.
on_files() {
    local IFS=$'\n'
    # shellcheck disable=SC2046 # split into lines; globs are off
    (cd -P "$1/" && printf './/./%b\0' $(cat) | xargs -0 sh -c "$2" sh)
}

# checksums FOLDER TAG: turns names into "TAG NAME SUM", leaving out what is no readable file.
# Contents are compared because times can be set, and are too coarse.
checksums() {
    # shellcheck disable=SC2016 # for sh to expand
    on_files "$1" 'find -L "$@" -prune -type f -exec cksum {} +' 2>/dev/null |
        tag=$2 awk -f "$lib/batch-names.awk"
}

# Prints "link PATH" for each link that is one of the outputs that it reads, or on the way to one.
# A file that is upgraded in place is its own output, wherever it lies.
list_links() {
    [[ -d $dest/ && $in_place == false ]] || { cat >/dev/null && return; }
    # shellcheck disable=SC2016 # for sh to expand
    awk '{ print; while (sub(/\/[^\/]*$/, "") && !seen[$0]++) print }' |
        on_files "$dest" 'for path; do [ ! -L "$path" ] || printf "%s\n" "$path"; done' |
        tag='link' awk -f "$lib/batch-names.awk"
}

# Prints "source NAME OUTPUT" for each source. Links to folders are not followed.
list_sources() {
    local names=(-iname '*.toon') extension=.toon
    [ "$kind" != encode ] || names=(-iname '*.json' -o -iname '*.jsonl' -o -iname '*.ndjson')
    [ "$mode" != decode ] || extension=.json
    [ "$mode" != upgrade ] || extension=''
    (cd -P "$src/" &&
        find .//. -path './/./*' \( -name .toon-batch ${exclusions[@]+"${exclusions[@]}"} \) \
            -prune -o ! -type d \( "${names[@]}" \) -print) |
        tag=source extension=$extension skip=$(path_between "$src" "$dest") \
            awk -f "$lib/batch-names.awk" | sort
}

# path_between FROM TO: prints the way from one folder to the other, with a final slash, or nothing.
path_between() {
    local from to up=''
    from=$(cd -P "$1/" 2>/dev/null && printf %s/ "${PWD%/}") &&
        to=$(cd -P "$2/" 2>/dev/null && printf %s/ "${PWD%/}") || return
    while [[ $to != "$from"* ]]; do from=${from%/*/}/ up+=../; done
    printf %s "$up${to#"$from"}"
}

# Prints the outputs of `sources`, and with --delete those that this tree once had.
list_outputs() {
    {
        printf '%s\n' "$sources"
        ! $delete || [ ! -f "$records" ] || cat "$records"
    } | awk -F '\t' '{ output = $1 == "source" ? $3 : $7 == ENVIRON["origin"] ? $2 : "" }
        output != "" && !seen[output]++ { print output }'
}

# Prints what batch-plan.awk makes of `sources`.
survey() {
    local outputs ignore_case=''
    [ ! "$state" -ef "$dest/.TOON-BATCH" ] || ignore_case=yes
    outputs=$(list_outputs) || return
    {
        printf '%s\n' "$sources"
        printf '%s\n' "$sources" | cut -f 2 | checksums "$src" source-sum
        printf '%s\n' "$outputs" | checksums "$dest" output-sum
        printf '%s\n' "$outputs" | list_links || exit
        [ ! -f "$records" ] || cat "$records"
    } | mode=$mode delete=$delete recipe=$recipe ignore_case=$ignore_case \
        awk -f "$lib/batch-plan.awk"
}

# take_lines VARIABLE TAG: sets it to the lines of `findings` that have the tag, less the tag.
take_lines() {
    local lines
    lines=$(printf '%s\n' "$findings" | awk "sub(/^$2\\t/, \"\")") || exit 3
    [ -z "$lines" ] || lines+=$'\n'
    printf -v "$1" %s "$lines"
}

# Sets `plan`, `orphans` and `adopted` to the lines that batch-plan.awk describes, and `total` to
# the number of sources. Fails if part of SRC could not be listed.
make_plan() {
    local sources findings status=0
    recipe=$(printf '%s\0' "$version" ${settings[@]+"${settings[@]}"} \
        ${options[@]+"${options[@]}"} | cksum) || die 3 'cannot run cksum'
    # Records name their tree from DEST, so that the two can be moved together.
    origin=$(printf './/././%s\n' "$(path_between "$dest" "$src")" |
        tag=origin awk -f "$lib/batch-names.awk" | cut -f 2)
    if ! sources=$(list_sources); then
        say "cannot list all of $src"
        ! $delete || say 'nothing is deleted, as a source that was not seen may still be there'
        status=3 delete=false
    fi
    findings=$(origin=$origin survey) || die 3 'cannot work out what is stale'
    total=${findings##*$'\n'}
    take_lines plan stale
    take_lines orphans orphan
    take_lines adopted adopted
    return "$status"
}

# Reads a line of the plan, from descriptor 8 so that no command can eat the rest.
read_job() {
    IFS=$'\t' read -r name output sum verdict <&8 || return
    printf -v source %s/%b "$src" "$name"
    printf -v target %s/%b "$dest" "$output"
}

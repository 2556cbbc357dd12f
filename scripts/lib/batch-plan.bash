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
    [[ -d $dest/ && $in_place/$mode != true/upgrade ]] || return 0
    # shellcheck disable=SC2016 # for sh to expand
    awk '{ print; while (sub(/\/[^\/]*$/, "") && !seen[$0]++) print }' |
        on_files "$dest" 'for path; do [ ! -L "$path" ] || printf "%s\n" "$path"; done' |
        tag=link awk -f "$lib/batch-names.awk"
}

# Prints "source NAME OUTPUT" for each source. Links to folders are not followed.
list_sources() {
    local names=(-iname '*.toon') extension=.toon
    [ "$kind" != encode ] || names=(-iname '*.json' -o -iname '*.jsonl' -o -iname '*.ndjson')
    [ "$mode" != decode ] || extension=.json
    [ "$mode" != upgrade ] || extension=''
    (cd -P "$src/" &&
        find .//. -path './/./*' \( -name .toon-batch ${exclusions[@]+"${exclusions[@]}"} \) -prune \
            -o ! -type d \( "${names[@]}" \) -print) |
        tag=source extension=$extension skip=$(path_within "$src" "$dest") \
            awk -f "$lib/batch-names.awk" | sort
}

# path_within OUTER INNER: prints "PATH/" if INNER is at PATH below OUTER.
path_within() {
    local outer inner
    outer=$(cd -P "$1/" 2>/dev/null && printf %s/ "${PWD%/}") &&
        inner=$(cd -P "$2/" 2>/dev/null && printf %s/ "${PWD%/}") &&
        [[ $inner == "$outer"* ]] && printf %s "${inner#"$outer"}"
}

# Sets `plan` to a line "NAME OUTPUT SUM VERDICT" for each source that is not up to date, and
# `total` to the number of sources. Fails if part of SRC could not be listed.
make_plan() {
    local sources outputs status=0 ignore_case=''
    recipe=$(printf '%s\0' "$version" ${settings[@]+"${settings[@]}"} \
        ${options[@]+"${options[@]}"} | cksum) || die 3 'cannot run cksum'
    sources=$(list_sources) || { status=3 && say "cannot list all of $src"; }
    [ ! "$state" -ef "$dest/.TOON-BATCH" ] || ignore_case=yes
    outputs=$(printf '%s\n' "$sources" | cut -f 3)
    plan=$({
        printf '%s\n' "$sources"
        printf '%s\n' "$sources" | cut -f 2 | checksums "$src" source-sum
        printf '%s\n' "$outputs" | checksums "$dest" output-sum
        list_links < <(printf '%s\n' "$outputs") || exit
        printf './/./%s\n' "$(path_within "$dest" "$src")" |
            tag=src-in-dest awk -f "$lib/batch-names.awk"
        [ ! -f "$records" ] || cat "$records"
    } | mode=$mode recipe=$recipe ignore_case=$ignore_case awk -f "$lib/batch-plan.awk") ||
        die 3 'cannot work out what is stale'
    total=${plan##*$'\n'}
    plan=${plan%"$total"}
    return "$status"
}

# Reads a line of the plan, from descriptor 8 so that no command can eat the rest.
read_job() {
    IFS=$'\t' read -r name output sum verdict <&8 || return
    printf -v source %s/%b "$src" "$name"
    printf -v target %s/%b "$dest" "$output"
}

# toon-batch.sh: working on many files with few processes.
#
# In lists and records a name is one line, with the escapes that printf's %b undoes.

: "${lib:?}"

# on_files FOLDER SCRIPT: runs the sh script there, with the names that it reads as arguments.
on_files() {
    local IFS=$'\n' names
    names=$(cat) || return
    [ -n "$names" ] || return 0
    # shellcheck disable=SC2086 # split into lines; globs are off
    (cd -P "$1/" && printf './/./%b\0' $names | xargs -0 sh -c "$2" sh)
}

# tag_names TAG: turns what a script of on_files prints into "TAG NAME TEXT-BEFORE-THE-NAME".
tag_names() {
    tag=$1 awk -f "$lib/batch-names.awk"
}

# column N LINES
column() {
    [ -z "$2" ] || printf '%s\n' "${2%$'\n'}" | cut -f "$1"
}

# Prints the folders on the way to the names that it reads, each once and after its parent.
folders_of() {
    awk 'NF { path = ""; count = split($0, parts, "/")
        for (i = 1; i < count; i++)
            if (!seen[path = path (i > 1 ? "/" : "") parts[i]]++)
                print path }'
}

# with_folders NAMES
with_folders() {
    printf '%s\n' "$1" | folders_of && printf '%s\n' "$1"
}

# checksums FOLDER TAG: turns names into "TAG NAME SUM", leaving out what is no readable file.
# Contents are compared because times can be set, and are too coarse.
checksums() {
    # shellcheck disable=SC2016 # for sh to expand
    on_files "$1" 'find -L "$@" -prune -type f -exec cksum {} +' 2>/dev/null | tag_names "$2"
}

# names_that FOLDER TEST TAG: prints "TAG NAME" for the names that pass a test of test(1), as -L.
names_that() {
    on_files "$1" "for path; do if [ $2 \"\$path\" ]; then printf '%s\\n' \"\$path\"; fi; done" |
        tag_names "$3"
}

# path_between FROM TO: prints the way from one folder to the other, with a final slash, or nothing.
path_between() {
    local from to up=''
    from=$(cd -P "$1/" 2>/dev/null && printf %s/ "${PWD%/}") &&
        to=$(cd -P "$2/" 2>/dev/null && printf %s/ "${PWD%/}") || return
    while [[ $to != "$from"* ]]; do from=${from%/*/}/ up+=../; done
    printf %s "$up${to#"$from"}"
}

# by_folder COMMAND [FILE FOLDER]...: runs COMMAND FILE... FOLDER once for neighbours that share it.
by_folder() {
    local command=$1 files=() folder='' word is_file=true file
    shift
    for word in "$@" '' ''; do
        if $is_file; then
            file=$word is_file=false
            continue
        fi
        if [[ $word != "$folder" && ${#files[@]} -gt 0 ]]; then
            "$command" "${files[@]}" "$folder/"
            files=()
        fi
        files+=("$file") folder=$word is_file=true
    done
}

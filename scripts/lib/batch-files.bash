# toon-batch.sh: working on many files with few processes.
#
# NAMES are lines. In lists and records a name is one line, with the escapes that printf's %b
# undoes. Fields are separated by tabs.
readonly lib

# on_files FOLDER NAMES SCRIPT: runs the sh script there, with the names as its arguments.
on_files() {
    local IFS=$'\n'
    [[ $2 == *[!$IFS]* ]] || return 0
    # shellcheck disable=SC2086 # split into lines; globs are off
    printf './/./%b\0' $2 | (cd -P "$1/" && exec xargs -0 sh -c "$3" sh)
}

# tag_names TAG: turns what a script of on_files prints into "TAG NAME TEXT-BEFORE-THE-NAME".
# Only for a pipeline, whose subshell it replaces.
tag_names() {
    tag=$1 exec awk -f "$lib/batch-names.awk"
}

# column N LINES
column() {
    [ -z "$2" ] || printf '%s\n' "${2%$'\n'}" | cut -f "$1"
}

# folders_of NAMES: prints the folders on the way to them, each once and after its parent.
folders_of() {
    [[ $1 == */* ]] || return 0
    printf '%s\n' "$1" | awk 'NF { path = ""; count = split($0, parts, "/")
        for (i = 1; i < count; i++)
            if (!seen[path = path (i > 1 ? "/" : "") parts[i]]++)
                print path }'
}

# with_folders NAMES
with_folders() {
    folders_of "$1" && printf '%s\n' "$1"
}

# checksums FOLDER NAMES TAG: prints "TAG NAME SUM" for each readable file.
# Contents are compared because times can be set, and are too coarse.
checksums() {
    # shellcheck disable=SC2016 # for sh to expand
    on_files "$1" "$2" 'find -L "$@" -prune -type f -exec cksum {} +' 2>/dev/null | tag_names "$3"
}

# names_that FOLDER NAMES TEST TAG: prints "TAG NAME" for those that pass a test of test(1), as -L.
names_that() {
    local script="for path; do if [ $3 \"\$path\" ]; then printf '%s\\n' \"\$path\"; fi; done"
    on_files "$1" "$2" "$script" | tag_names "$4"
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

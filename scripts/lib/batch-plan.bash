# toon-batch.sh: what is stale, and which outputs are orphans. Planning writes no file, so it has no
# here-strings either. Uses batch-files, batch-sources and batch-modes.
readonly mode src dest kind lib

# list_outputs SOURCES RECORDS ORIGIN: prints the sources' outputs, and the tree's former ones.
list_outputs() {
    { printf '%s\n' "$1"; [ ! -s "$2" ] || exec cat "$2"; } | origin=$3 awk -F '\t' '
        { output = $1 == "source" ? $3 : $7 == ENVIRON["origin"] ? $2 : "" }
        output != "" && !seen[output]++ { print output }'
}

# make_plan SOURCES RECORDS ORIGIN RECIPE FORM DELETE FORCE: prints what batch-plan.awk makes of the
# list of sources and the file of records.
make_plan() {
    local outputs paths former=/dev/null in_place=false private='' ignore_case=''
    ! is_in_place || in_place=true
    [ ! "$dest/.toon-batch" -ef "$dest/.TOON-BATCH" ] || ignore_case=yes
    ! may_be_private || private=yes
    ! $6 || former=$2
    outputs=$(list_outputs "$1" "$former" "$3") || return
    {
        printf '%s\n' "$1"
        checksums "$src" "$(column 2 "$1")" source-sum
        [ ! -d "$dest/" ] || checksums "$dest" "$outputs" output-sum
        # A file that is upgraded in place is its own output, wherever it lies.
        if [ -d "$dest/" ] && ! $in_place; then
            paths=$(with_folders "$outputs") && names_that "$dest" "$paths" -L link || exit
        fi
        [ ! -s "$2" ] || exec cat "$2"
    } | (
        export mode kind in_place private ignore_case
        export origin=$3 recipe=$4 form=$5 delete=$6 force=$7
        exec awk -f "$lib/batch-plan.awk"
    )
}

# take_lines VARIABLE TAG FINDINGS: sets it to the lines that have the tag, less the tag.
take_lines() {
    local lines=''
    [[ $'\n'$3 != *$'\n'$2$'\t'* ]] ||
        lines=$(printf '%s\n' "$3" | awk "sub(/^$2\\t/, \"\")") || exit 3
    [ -z "$lines" ] || lines+=$'\n'
    printf -v "$1" %s "$lines"
}

# output_folders PLAN: prints the folders on the way to the outputs that may be written.
output_folders() {
    [[ $1 != */* ]] || folders_of "$(printf %s "$1" | awk -F '\t' '$6 !~ /^!/ { print $2 }')"
}

# for_each_orphan ORPHANS COMMAND: runs COMMAND OUTPUT for each that is to go, and says why others
# stay. Returns the status of a failure.
for_each_orphan() {
    local name output tree condition target status=0
    [ -n "$1" ] || return 0
    while IFS=$'\t' read -r name output tree condition <&8; do
        printf -v name %b "$name"
        printf -v tree %b "$tree"
        printf -v target %s/%b "$dest" "$output"
        # The outputs of another tree are for its own runs to judge.
        [[ $condition != foreign || ! -d $dest/$tree ]] || continue
        if [ ! -e "$target" ] || is_excluded "$name" || ! has_gone "$name"; then
            continue
        fi
        case $condition in
        intact) "$2" "$output" || status=$? ;;
        changed) say "kept $target: its source has gone, but it is no longer as it was written" ;;
        *) say "kept $target: it has no source in $src, but may have come from another folder" ;;
        esac
    done 8< <(printf %s "$1")
    return $status
}

# remove_orphan OUTPUT
remove_orphan() {
    local target said
    printf -v target %s/%b "$dest" "$1"
    said=$(rm -f "$target" 2>&1) || refuse 3 "cannot remove $target: ${said##*: }" || return
    say "removed $target: its source has gone"
}

# toon-batch.sh: what is stale. Planning writes no file, so it has no here-strings either.
# shellcheck disable=SC2034,SC2154 # the parts of toon-batch.sh share their variables

# Prints "source NAME OUTPUT" for each source. Links to folders are not followed.
list_sources() {
    local names=(-iname '*.toon') extension=.toon
    [ "$kind" != encode ] || names=(-iname '*.json' -o -iname '*.jsonl' -o -iname '*.ndjson')
    [ "$mode" != decode ] || extension=.json
    [ "$mode" != upgrade ] || extension=''
    (cd -P "$src/" &&
        find .//. -path './/./*' \( "${unopened[@]}" \) -prune -o \
            ! -type d \( "${names[@]}" \) -print) |
        tag=source extension=$extension skip=$(path_between "$src" "$dest") \
            awk -f "$lib/batch-names.awk" | sort
}

# list_outputs SOURCES RECORDS ORIGIN: prints the sources' outputs, and those that the tree once had.
list_outputs() {
    printf '%s\n' "$1" | cat - "$2" | origin=$3 awk -F '\t' '
        { output = $1 == "source" ? $3 : $7 == ENVIRON["origin"] ? $2 : "" }
        output != "" && !seen[output]++ { print output }'
}

# survey SOURCES RECORDS: prints what batch-plan.awk makes of them, under the run's settings.
survey() {
    local outputs private='' former=/dev/null ignore_case=''
    [ ! "$state" -ef "$dest/.TOON-BATCH" ] || ignore_case=yes
    ! $delete || former=$2
    outputs=$(list_outputs "$1" "$former" "$origin") || return
    ! may_be_private "$src" "${unopened[@]}" || private=yes
    {
        printf '%s\n' "$1"
        column 2 "$1" | checksums "$src" source-sum
        printf '%s\n' "$outputs" | checksums "$dest" output-sum
        # A file that is upgraded in place is its own output, wherever it lies.
        [ ! -d "$dest/" ] || $in_place || with_folders "$outputs" | names_that "$dest" -L link ||
            exit
        cat "$2"
    } | mode=$mode delete=$delete force=$force in_place=$in_place form=$form recipe=$recipe \
        origin=$origin records=.toon-batch/$kind ignore_case=$ignore_case private=$private \
        awk -f "$lib/batch-plan.awk"
}

# take_lines VARIABLE TAG FINDINGS: sets it to the lines that have the tag, less the tag.
take_lines() {
    local lines=''
    [[ $'\n'$3 != *$'\n'$2$'\t'* ]] ||
        lines=$(printf '%s\n' "$3" | awk "sub(/^$2\\t/, \"\")") || exit 3
    [ -z "$lines" ] || lines+=$'\n'
    printf -v "$1" %s "$lines"
}

# Sets `plan`, `orphans`, `adopted` and `pairs` to the lines that batch-plan.awk describes, and
# `total` to the number of sources. Fails if part of SRC could not be listed.
make_plan() {
    local sources findings known=$records status=0
    local unopened=(-name .toon-batch -o -type d -name '.toon-stage.*')
    unopened+=(${exclusions[@]+"${exclusions[@]}"})
    recipe=$(printf '%s\0' "$version" "$form" ${settings[@]+"${settings[@]}"} \
        ${options[@]+"${options[@]}"} | cksum) || die 3 'cannot run cksum'
    # Records name their tree from DEST, so that the two can be moved together.
    origin=$(printf './/././%s\n' "$(path_between "$dest" "$src")" | tag_names origin | cut -f 2)
    if ! sources=$(list_sources); then
        say "cannot list all of $src"
        ! $delete || say 'nothing is deleted, as a source that was not seen may still be there'
        status=3 delete=false
    fi
    [[ $delete == false || $sources ]] ||
        die 1 "$src has no files to $mode, so --delete is refused" \
            'check that it is the right folder, and is mounted; or remove the outputs yourself'
    [[ $check == false || -r $records ]] || known=/dev/null
    findings=$(survey "$sources" "$known") || die 3 'cannot work out what is stale'
    total=${findings##*$'\n'}
    take_lines plan stale "$findings"
    take_lines orphans orphan "$findings"
    take_lines adopted adopted "$findings"
    take_lines pairs pair "$findings"
    if [[ $form == unknown && $plan ]]; then
        plan=$(find_forms "$src" "$plan")$'\n' || die 3 'cannot tell which files are packed'
    fi
    return "$status"
}

# read_job SRC DEST: reads a job's fields, `source` and `target` into the caller's variables. They
# come from descriptor 8, so that no command can eat the rest.
read_job() {
    IFS=$'\t' read -r name output sum written job_form verdict <&8 || return
    printf -v source %s/%b "$1" "$name"
    printf -v target %s/%b "$2" "$output"
}

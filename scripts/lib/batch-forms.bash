# toon-batch.sh decode: telling packed files from plain ones. A file does not say which it is, and
# a plain one may have a key that ends like a marker. Nothing here writes a file.
# Uses batch-files. A PLAN is the jobs that batch-plan.awk describes.
readonly src options encoder decoder

# records_around NAMES: prints the records of the runs that may have written these files: those
# whose DEST was SRC, or a folder above or below it.
records_around() {
    local up='' paths
    paths=$({
        folders_of "$1" | awk '{ print $0 "/" }'
        until [[ ! -d $src/$up.. || $src/$up -ef $src/$up.. ]]; do echo "$up" && up+=../; done
        echo "$up"
    } | awk '{ print $0 ".toon-batch/encode" }') || return
    on_files "$src" "$paths" 'find "$@" -prune -type f -exec cat {} \; -exec echo \; 2>/dev/null; :'
}

# matching_files NAMES PATTERN TAG: prints "TAG NAME" for those that match.
matching_files() {
    pattern=$2 on_files "$src" "$1" "grep -lsE -e \"\$pattern\" \"\$@\"; [ \$? -le 2 ]" |
        tag_names "$3"
}

# set_forms PLAN FINDINGS: gives each "unknown" job the form that a record or a match shows.
set_forms() {
    printf '%s\n%s' "$2" "$1" | awk 'BEGIN { FS = OFS = "\t" }
        function key(path, sum) { sub(/.*\//, "", path); return path FS sum }
        NF == 3 { found[$2] = $1 }
        # The release that wrote six fields could not pack.
        $1 == "record" && (NF == 6 && $6 ~ /^[0-9]+ [0-9]+$/ || NF == 9) {
            form = NF == 6 ? "plain" : $9
            file = key($2, $3)
            form = !(file in written) || written[file] == form ? form : "unknown"
            written[file] = form
        }
        NF == 6 && $5 ~ /^(unknown|plain|packed|marked)$/ {
            if ($5 == "unknown" && key($1, $3) in written)
                $5 = written[key($1, $3)]
            else if ($5 == "unknown" && $1 in found)
                $5 = found[$1]
            print
        }'
}

# find_forms PLAN: prints the plan with what can be learnt in bulk: a job's form becomes plain,
# packed or, if a key ends like a marker, marked.
find_forms() {
    local plan findings names
    # Only --unpack keeps these spellings, and it gives a plain file the same values.
    local number='[0-9]+(\.[0-9]*0|(\.[0-9]+)?[eE][-+]?[0-9]+)|0\.0{6}[0-9]*|[0-9]{22}[0-9.]*'
    local spelled=$'(^|[ ,|\t])(-0|-?('$number$'))($|[,|\t\r])'
    names=$(column 1 "$1") && findings=$(records_around "$names") &&
        plan=$(set_forms "$1" "$findings") || return
    # Reading a pipe would hang; it has no checksum.
    names=$(printf '%s\n' "$plan" | awk -F '\t' '$5 == "unknown" && $3 != "-" { print $1 }')
    findings=$(matching_files "$names" "$spelled" packed &&
        matching_files "$names" '\(=[^(]*\)"' marked) &&
        set_forms "$plan" "$findings"
}

# is_json_or_fenced FILE: toon-pack may write either, and no encoder's TOON starts so.
is_json_or_fenced() {
    local start='' header=$'^\\[[0-9]+:?[|\t]?][{:]'
    { read -r -d '' -n 256 start <"$1"; } 2>/dev/null
    start=${start#$'\xef\xbb\xbf'}
    start=${start#"${start%%[![:space:]]*}"}
    [[ $start == [\{\"\`]* || ($start == \[* && ! $start =~ $header) ]]
}

# marked_form FILE: prints packed or plain, or nothing if the content does not tell.
marked_form() {
    local file=$1 packer said size reader=("$decoder" -c)
    # Of toon-decode's options, only those that say how to read.
    set -- "$file" ${options[@]+"${options[@]}"}
    while shift && [ $# -gt 0 ]; do
        case $1 in
        --i*=* | --sp*=* | --no*) reader+=("$1") ;;
        --i* | --sp*) reader+=("$1" "${2:-}") ;;
        --name) shift ;;
        esac
    done
    set -- "${reader[@]}"
    if ! said=$("$@" --unpack "$file" 2>&1 >/dev/null); then
        if ! said+=$("$@" "$file" 2>&1 >/dev/null); then
            echo packed
        elif [[ $said == *': unknown marker '* && $said != *'looks like packed TOON'* ]]; then
            echo plain
        else
            # If it is packed but damaged, this names the cause.
            "$@" --unpack "$file" >/dev/null
            return 0
        fi
    # Markers are written to save room, or else to keep a key or an order.
    elif size=$("$@" --unpack "$file" 2>/dev/null | "$encoder" | wc -c) &&
        [ "$(wc -c <"$file")" -lt "$size" ]; then
        echo packed
    elif ! "$@" "$file" >/dev/null 2>&1 ||
        cmp -s <("$@" "$file" 2>/dev/null) <("$@" --unpack "$file" 2>/dev/null); then
        echo packed
    elif find_command packer toon-pack &&
        "$@" --unpack "$file" 2>/dev/null | "$packer" --format packed 2>/dev/null |
        cmp -s - "$file"; then
        echo packed
    fi
}

# settle_form VARIABLE FILE FORM: sets VARIABLE to plain or packed, or refuses the file.
settle_form() {
    local settled=$3
    case $3 in
    marked) settled=$(marked_form "$2") || return ;;
    unknown) is_json_or_fenced "$2" && settled=packed || settled=plain ;;
    esac
    [ -n "$settled" ] || refuse 1 "$2: a key ends like a marker, so it may be packed or plain" \
        'give --no-unpack if it is plain, or -- --unpack if it is packed' || return
    printf -v "$1" %s "$settled"
}

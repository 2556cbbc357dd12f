# toon-batch.sh: checking the filters' options, so that a mistake is told once, and not for each
# file. Uses batch-sources.
readonly mode options encoder filter

# probe COMMAND...: runs a filter on no input, and prints what it says. Returns 2 for bad usage,
# and 3 for anything else that is worse than a rejection.
probe() {
    "$@" -o /dev/null -- - 2>&1 </dev/null
    case $? in
    0 | 1) return 0 ;;
    2) return 2 ;;
    *) return 3 ;;
    esac
}

# try_options COMMAND...: exits if it cannot run.
try_options() {
    local said status
    said=$(probe "$@") || { status=$? && printf '%s\n' "$said" >&2; exit "$status"; }
}

# check_options VARIABLE UNPACK: exits on a mistake. Sets VARIABLE to what the TOON files are:
# plain, packed or unknown. UNPACK is false for --no-unpack.
check_options() {
    # --output, --help and --version, also at the end of a cluster such as -sh.
    local variable=$1 may_unpack=$2 option reserved='^(--[ohv]|-[cls]*[ohV])'
    set -- ${options[@]+"${options[@]}"}
    for option; do
        [[ ! $option =~ $reserved ]] || usage_error "'$option' does not go after --"
    done
    printf -v "$variable" plain
    case $mode in
    encode) try_options "$filter" "$@" ;;
    pack) check_pack_options "$variable" "$@" ;;
    decode) check_decode_options "$variable" "$may_unpack" "$@" ;;
    upgrade) check_upgrade_options "$@" ;;
    *) usage_error "expected encode, pack, decode or upgrade, not '$mode'" ;;
    esac
}

# check_decode_options VARIABLE UNPACK OPTION...
check_decode_options() {
    local variable=$1 may_unpack=$2 command=("$filter" "${@:3}")
    # The options for replies do not go with --unpack.
    if $may_unpack && probe "${command[@]}" --unpack >/dev/null; then printf -v "$1" unknown; fi
    shift
    while shift && [ $# -gt 0 ]; do
        case $1 in
        --u*)
            $may_unpack || usage_error "--no-unpack does not go with $1"
            printf -v "$variable" packed
            ;;
        --name) shift ;;
        esac
    done
    try_options "${command[@]}"
}

# check_pack_options VARIABLE OPTION...
check_pack_options() {
    local variable=$1 plain=' --fo[a-z]*[= ]toon '
    shift
    [[ " $* " =~ $plain ]] || printf -v "$variable" packed
    # A stray word would be a second input, which toon-pack takes unless it has --name.
    probe "$filter" --name only "$@" >/dev/null
    if [ $? -eq 2 ]; then
        probe "$filter" "$@" >/dev/null
        [ $? -eq 2 ] || usage_error 'only options go after --, each with its value'
    fi
    try_options "$filter" "$@"
}

# check_upgrade_options OPTION...: those that change the value would change it again on each run.
check_upgrade_options() {
    local writer=("$encoder") expands=false
    while [ $# -gt 0 ]; do
        case $1 in
        --expand-paths) expands=true ;;
        --indent) [ $# -gt 1 ] || usage_error "$1 needs a value" && writer+=("$1=$2") && shift ;;
        -d | --delimiter) writer+=("$1" "${2:-}") && shift ;;
        --indent=* | -d* | --delimiter=* | --no-newline) writer+=("$1") ;;
        *) usage_error "upgrade does not take '$1'" ;;
        esac
        shift
    done
    try_options "${writer[@]}"
    if $expands && is_in_place; then
        die 2 '--expand-paths is refused in place, as a dotted key may be meant as it stands' \
            'give another DEST, and look at the result'
    fi
}

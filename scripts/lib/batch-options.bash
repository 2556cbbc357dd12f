# toon-batch.sh: choosing the filters, and checking the options that are given for them.
# shellcheck disable=SC2034,SC2154 # the parts of toon-batch.sh share their variables

# probe COMMAND...: runs a filter on no input, and sets `said`. Fails on worse than a rejection.
probe() {
    said=$("$@" -o /dev/null -- - 2>&1 </dev/null)
    case $? in
    0 | 1) return 0 ;;
    2) return 2 ;;
    *) return 3 ;;
    esac
}

# try_options COMMAND...: a mistake in the options is told once, and not for each file.
try_options() {
    local said status
    probe "$@" || { status=$? && printf '%s\n' "$said" >&2; exit "$status"; }
}

# Sets `filter` and `reader`, or for an upgrade `reader`, `old_reader` and `writer`, to whole
# commands; `settings` to the part of the environment that shapes their output; and `form` to what
# the TOON files are: plain, packed or unknown.
choose_filters() {
    # --output, --help and --version, also at the end of a cluster such as -sh.
    local encoder decoder option reserved='^(--[ohv]|-[cls]*[ohV])'
    settings=() form=plain
    need_command encoder toon-encode
    need_command decoder toon-decode
    for option; do
        [[ ! $option =~ $reserved ]] || usage_error "'$option' does not go after --"
    done
    case $mode in
    encode) filter=("$encoder" "$@") ;;
    pack) choose_pack_filter "$@" ;;
    decode) choose_decode_filter "$decoder" "$@" ;;
    upgrade) choose_upgrade_filters "$@" && return ;;
    *) usage_error "expected encode, pack, decode or upgrade, not '$mode'" ;;
    esac
    try_options "${filter[@]}"
}

# choose_decode_filter DECODER OPTION...: `reader` has only the options that say how to read.
choose_decode_filter() {
    local said
    filter=("$@") reader=("$1" -c) form=unknown
    # The options for replies do not go with --unpack.
    $unpack && probe "$@" --unpack || form=plain
    while shift && [ $# -gt 0 ]; do
        case $1 in
        --u*)
            $unpack || usage_error "--no-unpack does not go with $1"
            form=packed
            ;;
        --i*=* | --sp*=* | --no*) reader+=("$1") ;;
        --i* | --sp*) reader+=("$1" "${2:-}") ;;
        --name) shift ;;
        esac
    done
}

choose_pack_filter() {
    local packer said plain=' --fo[a-z]*[= ]toon '
    need_command packer toon-pack
    filter=("$packer" "$@")
    [[ " $* " =~ $plain ]] || form=packed
    settings=("TOON_TOKENIZER=${TOON_TOKENIZER:-}" "USE_TOON_FORMAT=${USE_TOON_FORMAT:-}")
    # A stray word would be a second input, which toon-pack takes unless it has --name.
    probe "$packer" --name only "$@"
    [ $? -eq 2 ] || return 0
    probe "${filter[@]}"
    [ $? -eq 2 ] || usage_error 'only options go after --, each with its value'
}

# Options that change the value would change it again on each run.
choose_upgrade_filters() {
    reader=("$decoder" -c) writer=("$encoder") expand_paths=''
    while [ $# -gt 0 ]; do
        case $1 in
        --expand-paths) expand_paths=$1 ;;
        --indent) [ $# -gt 1 ] || usage_error "$1 needs a value" && set -- "$1" "$1=$2" "${@:3}" ;;
        --indent=*) reader+=("$1") writer+=("$1") ;;
        -d | --delimiter) writer+=("$1" "${2:-}") && shift ;;
        -d* | --delimiter=* | --no-newline) writer+=("$1") ;;
        *) usage_error "upgrade does not take '$1'" ;;
        esac
        shift
    done
    old_reader=("${reader[@]}" --spec 3)
    try_options "${writer[@]}"
    if $in_place && [ -n "$expand_paths" ]; then
        die 2 '--expand-paths is refused in place, as a dotted key may be meant as it stands' \
            'give another DEST, and look at the result'
    fi
}

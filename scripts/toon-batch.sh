#!/usr/bin/env bash
# Converts a tree, incrementally and safely.
# shellcheck source-path=SCRIPTDIR
set -uo pipefail

self=$0
while [ -L "$self" ]; do
    link=$(readlink -- "$self")
    [[ $link == /* ]] && self=$link || self=$(dirname -- "$self")/$link
done
here=$(CDPATH='' cd -P -- "$(dirname -- "$self")" && pwd)
[ -f "$here/lib/common.bash" ] && lib=$here/lib || lib=$here/../share/toon-tools
# shellcheck source=lib/common.bash
. "$lib/common.bash"
# shellcheck source=lib/batch-state.bash
. "$lib/batch-state.bash"
# shellcheck source=lib/batch-plan.bash
. "$lib/batch-plan.bash"
# shellcheck source=lib/batch-convert.bash
. "$lib/batch-convert.bash"
# shellcheck source=lib/batch-check.bash
. "$lib/batch-check.bash"
# shellcheck source=lib/batch-run.bash
. "$lib/batch-run.bash"
# shellcheck source=lib/batch-remote.bash
. "$lib/batch-remote.bash"

# File names are bytes.
export LC_ALL=C
unset CDPATH
set -f

help_text="\
usage: toon-batch.sh [OPTION]... encode|decode|upgrade SRC DEST [-- FILTER-OPTION...]
Convert the files under SRC into the same places under DEST, redoing only what changed.

  encode   .json, .jsonl and .ndjson to .toon, with the options of toon-encode
  decode   .toon to .json, with the options of toon-decode
  upgrade  TOON 3.x to 4.4, in place if DEST is SRC; it takes --expand-paths, --indent,
           --delimiter and --no-newline

  -j, --jobs N              convert N files at a time (default: one a core)
      --check               list what is stale, write nothing, and exit 1 if anything is
  -S, --sshlogin LOGIN,...  convert on these machines, through GNU parallel
      --wait SECONDS        wait this long for another run on DEST to end (default 10)
  -h, --help                show this help
  -V, --version             show the version

Examples:
  toon-batch.sh encode exports prompts -- --delimiter tab
  toon-batch.sh upgrade --check archive archive"

read_arguments() {
    local operands=()
    jobs='' logins='' check=false patience=10
    while [ $# -gt 0 ]; do
        case $1 in
        -h | --help) printf '%s\n' "$help_text" || exit 3 && exit ;;
        -V | --version) show_version ;;
        --check) check=true ;;
        --jobs=* | --sshlogin=* | --wait=*) set -- "$1" "${1%%=*}" "${1#*=}" "${@:2}" ;;
        -[jS]?*) set -- "$1" "${1:0:2}" "${1:2}" "${@:2}" ;;
        -j | --jobs | -S | --sshlogin | --wait)
            [ -n "${2:-}" ] || usage_error "$1 needs a value"
            case $1 in
            -j | --jobs) need_count "$1" "$2" && jobs=$2 ;;
            --wait) [ "$2" = 0 ] || need_count "$1" "$2" && patience=$2 ;;
            *) logins=${logins:+$logins,}$2 ;;
            esac
            shift
            ;;
        --) shift && break ;;
        -*) usage_error "unknown option '$1'; the filters' options go after --" ;;
        *) operands+=("$1") ;;
        esac
        shift
    done
    [[ ${#operands[@]} -eq 3 && ${operands[1]} && ${operands[2]} ]] ||
        usage_error 'expected encode, decode or upgrade, then SRC and DEST'
    mode=${operands[0]} src=${operands[1]%/} dest=${operands[2]%/}
    options=("$@")
}

# try_options COMMAND...: a mistake in the options is told once, and not for each file.
try_options() {
    local said
    said=$("$@" -o /dev/null -- - 2>&1 </dev/null)
    [ $? -ne 2 ] || { printf '%s\n' "$said" >&2 && exit 2; }
}

# Sets `filter`, or for an upgrade `reader`, `old_reader` and `writer`, to whole commands.
choose_filters() {
    local encoder decoder option
    need_command encoder toon-encode
    need_command decoder toon-decode
    for option; do
        case $option in
        -o* | --o* | -h | --h* | -V | --v*) usage_error "'$option' does not go after --" ;;
        esac
    done
    case $mode in
    encode) filter=("$encoder" "$@") ;;
    decode) filter=("$decoder" "$@") ;;
    upgrade) choose_upgrade_filters "$@" && return ;;
    *) usage_error "expected encode, decode or upgrade, not '$mode'" ;;
    esac
    try_options "${filter[@]}"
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

read_arguments "$@"
[ -d "$src/" ] || die 3 "$src is not a folder"
[[ -d $dest || ! (-e $dest || -L $dest) ]] || die 3 "$dest is not a folder"
state=$dest/.toon-batch work=$dest/.toon-batch/work records=$dest/.toon-batch/$mode
# DEST may be a path such as new/../SRC, which leads to SRC only once it has been made.
[[ -d $dest/ || /$dest/ != */../* ]] || $check || mkdir -p "$dest" || exit 3
[ "$src/" -ef "$dest/" ] && in_place=true || in_place=false
choose_filters ${options[@]+"${options[@]}"}
[ -z "$logins" ] || $check || need_parallel
version=$(show_version) || exit

worst=0
if $check; then
    make_plan || worst=3
    list_stale
else
    lock_dest
    tidy_up || worst=3
    make_plan || worst=3
    carry_out_plan
fi
exit "$worst"

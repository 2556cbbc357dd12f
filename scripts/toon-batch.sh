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
# shellcheck source=lib/batch-files.bash
. "$lib/batch-files.bash"
# shellcheck source=lib/batch-modes.bash
. "$lib/batch-modes.bash"
# shellcheck source=lib/batch-forms.bash
. "$lib/batch-forms.bash"
# shellcheck source=lib/batch-options.bash
. "$lib/batch-options.bash"
# shellcheck source=lib/batch-exclude.bash
. "$lib/batch-exclude.bash"
# shellcheck source=lib/batch-state.bash
. "$lib/batch-state.bash"
# shellcheck source=lib/batch-plan.bash
. "$lib/batch-plan.bash"
# shellcheck source=lib/batch-convert.bash
. "$lib/batch-convert.bash"
# shellcheck source=lib/batch-upgrade.bash
. "$lib/batch-upgrade.bash"
# shellcheck source=lib/batch-publish.bash
. "$lib/batch-publish.bash"
# shellcheck source=lib/batch-check.bash
. "$lib/batch-check.bash"
# shellcheck source=lib/batch-delete.bash
. "$lib/batch-delete.bash"
# shellcheck source=lib/batch-run.bash
. "$lib/batch-run.bash"
# shellcheck source=lib/batch-remote.bash
. "$lib/batch-remote.bash"

# File names are bytes.
export LC_ALL=C
unset CDPATH
set -f

usage() {
    show_help <<'END'
usage: toon-batch.sh [OPTION]... encode|pack|decode|upgrade SRC DEST [-- FILTER-OPTION...]
Convert the files under SRC into the same places under DEST, redoing only what changed.

  encode   .json, .jsonl and .ndjson to .toon, with the options of toon-encode
  pack     the same in the fewest tokens, with the options of toon-pack
  decode   .toon to .json, with the options of toon-decode; packed files are unpacked
  upgrade  TOON 3.x to 4.4, in place if DEST is SRC; it takes --expand-paths, --indent,
           --delimiter and --no-newline

      --check               list what is stale, change nothing, and exit 1 if anything is
      --delete              remove the outputs that it wrote whose source has gone
      --exclude GLOB        leave out files and folders: NAME at any depth, /PATH from SRC,
                            NAME/ only folders; may be repeated
      --force               also replace files that it did not write, or that changed since
      --no-unpack           decode every file as plain TOON
  -j, --jobs N              convert N files at a time (default: one a core)
  -S, --sshlogin LOGIN,...  convert on these machines, through GNU parallel
      --wait SECONDS        wait this long for another run on DEST to end (default 10)
  -h, --help                show this help
  -V, --version             show the version

Examples:
  toon-batch.sh encode exports prompts -- --delimiter tab
  toon-batch.sh pack --delete --exclude node_modules exports prompts -- --drop-empty
  toon-batch.sh upgrade --check archive archive
END
}

read_arguments() {
    local operands=()
    jobs='' logins='' check=false delete=false force=false unpack=true patience=10
    while [ $# -gt 0 ]; do
        case $1 in
        -h | --help) usage ;;
        -V | --version) show_version ;;
        --check) check=true ;;
        --delete) delete=true ;;
        --force) force=true ;;
        --no-unpack) unpack=false ;;
        --exclude=* | --jobs=* | --sshlogin=* | --wait=*)
            set -- "$1" "${1%%=*}" "${1#*=}" "${@:2}"
            ;;
        -[jS]?*) set -- "$1" "${1:0:2}" "${1:2}" "${@:2}" ;;
        --exclude | -j | --jobs | -S | --sshlogin | --wait)
            [ -n "${2:-}" ] || usage_error "$1 needs a value"
            case $1 in
            --exclude) add_exclusion "$2" ;;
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
        usage_error 'expected encode, pack, decode or upgrade, then SRC and DEST'
    mode=${operands[0]} src=${operands[1]%/} dest=${operands[2]%/}
    options=("$@")
    [[ $unpack == true || $mode == decode ]] || usage_error '--no-unpack goes only with decode'
}

read_arguments "$@"
[ -d "$src/" ] || die 3 "$src is not a folder"
[[ -d $dest || ! (-e $dest || -L $dest) ]] || die 3 "$dest is not a folder"
# encode and pack write the same files, and so share their records.
kind=${mode/pack/encode}
state=$dest/.toon-batch work=$dest/.toon-batch/work records=$dest/.toon-batch/$kind
# DEST may be a path such as new/../SRC, which leads to SRC only once it has been made.
[[ -d $dest/ || /$dest/ != */../* ]] || $check || make_dest "$src" "$dest"
# Only an upgrade makes a source its own output.
[[ $mode == upgrade && $src/ -ef $dest/ ]] && in_place=true || in_place=false
choose_filters ${options[@]+"${options[@]}"}
[ -z "$logins" ] || $check || need_parallel
version=$(show_version) || exit

worst=0
if $check; then
    [[ $delete == false || (-s $records && -r $records) || ! -d $dest/ ]] ||
        say "$dest has no records, so outputs whose source has gone cannot be found"
    make_plan || worst=3
    list_stale "$src" "$dest" "$plan" "$in_place"
    [ ! -d "$dest/" ] || list_too_readable "$src" "$dest" "$pairs"
    for_each_orphan list_orphan
else
    [ -d "$dest/" ] || make_dest "$src" "$dest"
    lock_dest
    tidy_up "$dest" || worst=3
    make_plan || worst=3
    carry_out_plan
fi
exit "$worst"

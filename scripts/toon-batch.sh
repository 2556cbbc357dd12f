#!/usr/bin/env bash
# Converts a tree, incrementally and safely. This file is the steps in order, and lib/batch-* are
# the parts. A part names at its top the settings that it reads, and takes all else as arguments.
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

# note STATUS: the worst one is the exit status.
note() {
    worst=$(($1 > worst ? $1 : worst))
}

# 1. Read the arguments.
jobs='' logins='' check=false delete=false force=false unpack=true patience=10 worst=0
operands=() excluded=()
while [ $# -gt 0 ]; do
    case $1 in
    -h | --help) usage ;;
    -V | --version) show_version ;;
    --check) check=true ;;
    --delete) delete=true ;;
    --force) force=true ;;
    --no-unpack) unpack=false ;;
    --exclude=* | --jobs=* | --sshlogin=* | --wait=*) set -- "$1" "${1%%=*}" "${1#*=}" "${@:2}" ;;
    -[jS]?*) set -- "$1" "${1:0:2}" "${1:2}" "${@:2}" ;;
    --exclude | -j | --jobs | -S | --sshlogin | --wait)
        [ -n "${2:-}" ] || usage_error "$1 needs a value"
        case $1 in
        --exclude) excluded+=("$2") ;;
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
[[ $unpack == true || ${operands[0]} == decode ]] || usage_error '--no-unpack goes only with decode'

# 2. Fix the settings:
#
#   mode, src, dest    the operands, with no final slash
#   options, excluded  arrays: the words after --, and the globs of --exclude
#   encoder, decoder   the paths of toon-encode and toon-decode
#   filter             the path of the command that writes this mode's outputs
#   kind               names the records; encode and pack write the same files, and so share them
#   work               the run's work folder
#   lib                the folder of the parts
mode=${operands[0]} src=${operands[1]%/} dest=${operands[2]%/} options=("$@")
kind=${mode/pack/encode} work=$dest/.toon-batch/work
need_command encoder toon-encode
need_command decoder toon-decode
case $mode in
pack | decode) need_command filter "toon-$mode" ;;
*) need_command filter toon-encode ;;
esac
# shellcheck disable=SC2034 # the parts read them
readonly mode src dest options excluded encoder decoder filter kind work lib
parts=(files sources modes state options plan forms upgrade convert publish run remote check)
for part in "${parts[@]}"; do
    # shellcheck source=/dev/null
    . "$lib/batch-$part.bash"
done

# 3. Check them, and sum up in `recipe` all that shapes an output besides its source.
[ -d "$src/" ] || die 3 "$src is not a folder"
[[ -d $dest || ! (-e $dest || -L $dest) ]] || die 3 "$dest is not a folder"
# DEST may be a path such as new/../SRC, which leads to SRC only once it has been made.
[[ -d $dest/ || /$dest/ != */../* ]] || $check || make_dest
form='' environment=()
check_options form "$unpack"
[ -z "$logins" ] || $check || need_parallel
version=$(show_version) || exit
[ "$mode" != pack ] ||
    environment=("TOON_TOKENIZER=${TOON_TOKENIZER:-}" "USE_TOON_FORMAT=${USE_TOON_FORMAT:-}")
recipe=$(printf '%s\0' "$version" "$form" ${environment[@]+"${environment[@]}"} \
    ${options[@]+"${options[@]}"} | cksum) || die 3 'cannot run cksum'

# 4. Take the lock, and clear up after a run that was killed.
records=$dest/.toon-batch/$kind
if $check; then
    [[ $delete == false || (-s $records && -r $records) || ! -d $dest/ ]] ||
        say "$dest has no records, so outputs whose source has gone cannot be found"
    [ -r "$records" ] || records=/dev/null
else
    [ -d "$dest/" ] || make_dest
    lock_dest "$patience"
    tidy_up || note 3
fi

# 5. Plan. batch-plan.awk describes the findings.
origin=$(name_tree)
if ! sources=$(list_sources); then
    say "cannot list all of $src"
    ! $delete || say 'nothing is deleted, as a source that was not seen may still be there'
    delete=false
    note 3
fi
[[ $delete == false || $sources ]] ||
    die 1 "$src has no files to $mode, so --delete is refused" \
        'check that it is the right folder, and is mounted; or remove the outputs yourself'
findings=$(make_plan "$sources" "$records" "$origin" "$recipe" "$form" "$delete" "$force") ||
    die 3 'cannot work out what is stale'
counts=${findings##*$'\n'} plan='' orphans='' adopted='' pairs=''
stale=${counts% *} fresh=${counts#* }
take_lines plan stale "$findings"
take_lines orphans orphan "$findings"
take_lines adopted adopted "$findings"
take_lines pairs pair "$findings"
# A large shell is slow to fork.
unset sources findings
if [[ $form == unknown && $plan ]]; then
    plan=$(find_forms "$plan")$'\n' || die 3 'cannot tell which files are packed'
fi

# 6. With --check, list what would be done, and stop.
if $check; then
    list_stale "$plan" || note $?
    [ ! -d "$dest/" ] || list_too_readable "$pairs" || note $?
    for_each_orphan "$orphans" list_orphan || note $?
    exit "$worst"
fi

# 7. Close the outputs whose source has been closed, delete, convert, and keep the new records.
converted=0
restrict_modes "$pairs" || refuse 3 "cannot make all of $dest as private as $src" || note 3
if [[ $plan || $orphans || $adopted ]]; then
    make_work "$adopted" || give_up_work
    for_each_orphan "$orphans" remove_orphan || note $?
    if [ -n "$plan" ]; then
        workers=${jobs:-$(count_cores)} commas=${logins//[!,]/} has_bar=false
        [[ ! -t 2 || ${TERM:-} == dumb ]] || has_bar=true
        sizes=$(cut_plan "$plan" "$stale" $((workers * (${#commas} + 1)))) || give_up_work
        chunks=${sizes% *} largest=${sizes#* }
        make_folders "$(output_folders "$plan")" || note 3
        unset plan pairs
        follow_workers converted "$stale" "$has_bar" < <(
            ! $has_bar || exec 2>&1
            if [ -n "$logins" ]; then
                # PATH is for the login ":", which is this machine.
                write_parcels "$chunks" "$version" "$unpack" ${environment[@]+"${environment[@]}"} |
                    PATH=$PATH:$here send_parcels "$logins" "$jobs" "$largest" |
                    take_replies "$logins" "$chunks" "$recipe" "$origin"
                [ "${PIPESTATUS[2]}" -eq 0 ] || exit
            fi
            run_workers "$workers" "$chunks" "$recipe" "$origin"
        ) || note $?
    fi
    [ "$worst" -eq 3 ] || : >"$work/clean"
    tidy_up || refuse 3 "cannot keep the records in $dest/.toon-batch" || note 3
fi
if [[ -t 2 || $converted -lt $stale ]]; then
    say "$converted done, $fresh up to date, $((stale - converted)) failed"
fi
exit "$worst"

# What every script shares. A script finds this file from its own real location:
#
#     self=$0
#     while [ -L "$self" ]; do
#         link=$(readlink -- "$self")
#         [[ $link == /* ]] && self=$link || self=$(dirname -- "$self")/$link
#     done
#     here=$(CDPATH='' cd -P -- "$(dirname -- "$self")" && pwd)
#     [ -f "$here/lib/common.bash" ] && lib=$here/lib || lib=$here/../share/toon-tools
#     . "$lib/common.bash"
#
# shellcheck disable=SC2154 # the script sets self and here

program=${self##*/}

# say TEXT: one line on stderr, with control characters made harmless.
say() {
    local LC_ALL=C c1=$'\xc2[\x80-\x9f]' text
    text=${1//[[:cntrl:]]/?}
    printf '%s: %s\n' "$program" "${text//$c1/?}" >&2
}

# refuse STATUS TEXT [HINT]: says why, and returns STATUS.
refuse() {
    say "$2"
    [ $# -lt 3 ] || printf '  hint: %s\n' "$3" >&2
    return "$1"
}

# die STATUS TEXT [HINT]
die() {
    refuse "$@"
    exit "$1"
}

usage_error() {
    die 2 "$1" "$program --help lists the options"
}

# find_command VARIABLE NAME: sets VARIABLE to the path of one of our commands, or fails.
find_command() {
    local folder
    for folder in ${TOON_BIN:+"$TOON_BIN"} "$here" "$here/../build/bin"; do
        if [ -f "$folder/$2" ] && [ -x "$folder/$2" ]; then
            [[ $folder == /* ]] || folder=$PWD/$folder
            printf -v "$1" %s "$folder/$2"
            return
        fi
    done
    type -P "$2" >/dev/null && printf -v "$1" %s "$(type -P "$2")"
}

# need_command VARIABLE NAME: the same, but exits if it is nowhere.
need_command() {
    find_command "$1" "$2" ||
        die 3 "cannot find $2" 'build it with make, or set TOON_BIN to the folder that holds it'
}

need_jq() {
    type -P jq >/dev/null || die 3 'cannot find jq' 'install jq 1.6 or later'
}

# show_help: prints its standard input, and exits.
show_help() {
    cat || exit 3
    exit 0
}

# The commands hold the one copy of the version.
show_version() {
    local path version
    need_command path toon-decode
    version=$("$path" --version) && printf '%s %s\n' "$program" "${version#* }" || exit 3
    exit 0
}

# need_count NAME VALUE: a usage error unless VALUE is a whole number from 1.
need_count() {
    [[ $2 =~ ^[1-9][0-9]{0,8}$ ]] || usage_error "$1 takes a whole number from 1, not '$2'"
}

# make_work_folder: sets `work` to a private folder, which is removed when the script ends.
make_work_folder() {
    work=$(mktemp -d "${TMPDIR:-/tmp}/$program.XXXXXX") || die 3 'cannot make a temporary folder'
    [[ $work == /* ]] || work=$PWD/$work
    remove_work_folder_at_exit
}

remove_work_folder_at_exit() {
    trap 'rm -rf -- "$work"' EXIT
    exit_on_signals
}

# exit_on_signals [COMMAND]: a signal runs COMMAND, and then the EXIT trap.
# shellcheck disable=SC2064,SC2120 # COMMAND is optional, and is meant to be expanded now
exit_on_signals() {
    trap "${1:-:}; exit 129" HUP
    trap "${1:-:}; exit 130" INT
    trap "${1:-:}; exit 143" TERM
}

# toon-batch.sh: keeping what it writes from those who cannot read the source. Everything is made
# private, and opened afterwards.
#
# PAIRS are lines of "NAME PATH": a file or folder in SRC, and one in DEST that tells of it.

: "${lib:?}"

# For find: a file or folder that is closed to its group or to others.
closed=(! -perm -044 -o -type d ! -perm -055)

# all_can_read PATH...: the usual case, which is much quicker to see than to compare modes.
all_can_read() {
    local found
    found=$(exec find -L "$@" -prune \( "${closed[@]}" \) -print 2>&1) && [ -z "$found" ]
}

# may_be_private SRC FIND-TEST...: whether something in the tree is closed, or is a link. The tests
# match the folders to leave unopened.
may_be_private() {
    local found
    found=$(cd -P "$1/" && exec find .//. -path './/./*' \( "${@:2}" \) -prune -o \
        \( -type l -o "${closed[@]}" \) -print 2>&1) || return 0
    [ -n "$found" ]
}

# list_modes FOLDER TAG: turns names into "TAG NAME LISTING", leaving out what is not there.
list_modes() {
    # shellcheck disable=SC2016 # for sh to expand
    on_files "$1" 'QUOTING_STYLE=literal ls -ldnL "$@" 2>/dev/null; [ $? -le 2 ]' | tag_names "$2"
}

# compare_modes SRC DEST PAIRS: prints what batch-modes.awk describes.
compare_modes() {
    {
        with_folders "$(echo . && column 1 "$3" | awk '!seen[$0]++')" | list_modes "$1" input &&
            column 2 "$3" | awk '!seen[$0]++' | list_modes "$2" path &&
            printf %s "$3" | awk '{ print "pair\t" $0 }'
    } | awk -f "$lib/batch-modes.awk"
}

# too_readable SRC DEST PAIRS: the same, for the paths that more can read than their source.
too_readable() {
    [ -z "$3" ] || compare_modes "$@" | awk '$2 == "open"'
}

# change_modes DEST GRANT COMPARISON: GRANT is for chmod, as "+rw", or empty.
change_modes() {
    local classes change status=0
    for classes in - o go; do
        [[ $'\n'$3 == *$'\n'$classes$'\t'* ]] || continue
        [ "$classes" = - ] && change=$2 || change=${2:+$2,}$classes-rwx
        printf '%s\n' "$3" | awk -F '\t' -v classes="$classes" '$1 == classes { print $3 }' |
            on_files "$1" "chmod $change \"\$@\"" || status=3
    done
    return "$status"
}

# restrict_modes SRC DEST PAIRS
restrict_modes() {
    local comparison
    [ -n "$3" ] || return 0
    comparison=$(too_readable "$@") && change_modes "$2" '' "$comparison"
}

# grant_modes SRC DEST PAIRS GRANT: opens private paths as far as the umask and their sources allow.
grant_modes() {
    local comparison
    [ -n "$3" ] || return 0
    comparison=$(compare_modes "$1" "$2" "$3") && change_modes "$2" "$4" "$comparison"
}

# make_dest SRC DEST
make_dest() {
    local said
    said=$({
        [[ $2 != ?*/* ]] || mkdir -p "${2%/*}" || exit
        [ -d "$2/" ] || { (umask 077 && mkdir -p "$2") && grant_modes "$1" "$2" $'.\t.\n' +rwx; }
    } 2>&1) || die 3 "cannot write in $2: $said"
}

# make_folders SRC DEST FOLDERS: makes those that are missing.
make_folders() {
    local pairs
    pairs=$(printf %s "$3" | names_that "$2" '! -e' missing | awk -F '\t' '{ print $2 FS $2 }') ||
        return
    # Each file that a failure here affects is reported in its turn.
    column 1 "$pairs" | on_files "$2" 'umask 077; mkdir -p "$@" 2>/dev/null'
    grant_modes "$1" "$2" "$pairs" +rwx
}

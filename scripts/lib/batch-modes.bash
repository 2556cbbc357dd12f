# toon-batch.sh: keeping what it writes from those who cannot read the source. Everything is made
# private, and opened afterwards. Uses batch-files and batch-sources.
#
# PAIRS are lines of "NAME PATH": a file or folder in SRC, and one in DEST that tells of it.
readonly src dest lib

# For find: a file or folder that is closed to its group or to others.
closed=(! -perm -044 -o -type d ! -perm -055)

# all_can_read PATH...: the usual case, which is much quicker to see than to compare modes.
all_can_read() {
    local found
    found=$(exec find -L "$@" -prune \( "${closed[@]}" \) -print 2>&1) && [ -z "$found" ]
}

# Whether something in the tree is closed, or is a link.
may_be_private() {
    local found
    found=$(find_included \( -type l -o "${closed[@]}" \) -print 2>&1) || return 0
    [ -n "$found" ]
}

# list_modes FOLDER NAMES TAG: prints "TAG NAME LISTING" for each that is there.
list_modes() {
    # shellcheck disable=SC2016 # for sh to expand
    on_files "$1" "$2" 'QUOTING_STYLE=literal ls -ldnL "$@" 2>/dev/null; [ $? -le 2 ]' |
        tag_names "$3"
}

# compare_modes PAIRS: prints what batch-modes.awk describes.
compare_modes() {
    local inputs paths
    inputs=$(printf %s "$1" | awk -F '\t' 'BEGIN { print "." } !seen[$1]++ { print $1 }') &&
        inputs=$(with_folders "$inputs") &&
        paths=$(printf %s "$1" | awk -F '\t' '!seen[$2]++ { print $2 }') || return
    {
        list_modes "$src" "$inputs" input && list_modes "$dest" "$paths" path &&
            printf %s "$1" | awk '{ print "pair\t" $0 }'
    } | awk -f "$lib/batch-modes.awk"
}

# too_readable PAIRS: the same, for the paths that more can read than their source.
too_readable() {
    compare_modes "$1" | awk '$2 == "open"'
}

# change_modes GRANT COMPARISON: GRANT is for chmod, as "+rw", or empty.
change_modes() {
    local classes change paths status=0
    for classes in - o go; do
        [[ $'\n'$2 == *$'\n'$classes$'\t'* ]] || continue
        [ "$classes" = - ] && change=$1 || change=${1:+$1,}$classes-rwx
        paths=$(printf '%s\n' "$2" | awk -F '\t' -v who="$classes" '$1 == who { print $3 }') &&
            on_files "$dest" "$paths" "chmod $change \"\$@\"" || status=3
    done
    return "$status"
}

# restrict_modes PAIRS: closes each path to those who cannot read its sources.
restrict_modes() {
    local comparison
    [ -n "$1" ] || return 0
    comparison=$(too_readable "$1") && change_modes '' "$comparison"
}

# grant_modes PAIRS GRANT: opens private paths as far as the umask and their sources allow.
grant_modes() {
    local comparison
    [ -n "$1" ] || return 0
    comparison=$(compare_modes "$1") && change_modes "$2" "$comparison"
}

make_dest() {
    local said
    said=$({
        [[ $dest != ?*/* ]] || mkdir -p "${dest%/*}" || exit
        [ ! -d "$dest/" ] || exit 0
        (umask 077 && exec mkdir -p "$dest") || exit
        if all_can_read "$src/"; then chmod +rwx "$dest"; else grant_modes $'.\t.\n' +rwx; fi
    } 2>&1) || die 3 "cannot write in $dest: $said"
}

# make_folders FOLDERS: makes those that are missing.
make_folders() {
    local pairs
    [ -n "$1" ] || return 0
    pairs=$(names_that "$dest" "$1" '! -e' missing | awk -F '\t' '{ print $2 FS $2 }') || return
    # Each file that a failure here affects is reported in its turn.
    on_files "$dest" "$(column 1 "$pairs")" 'umask 077; mkdir -p "$@" 2>/dev/null'
    grant_modes "$pairs" +rwx
}

# toon-batch.sh --delete. An orphan is a recorded output that no listed source accounts for.
# shellcheck disable=SC2034,SC2154 # the parts of toon-batch.sh share their variables

# has_gone NAME: not being listed is no proof, as it may lie behind a link, even a broken one.
has_gone() {
    local path=$src/$1
    [[ ! -e $path || -d $path ]] || return
    until [[ -e $path || -L $path || $path == "$src" ]]; do path=${path%/*}; done
    [[ $path == "$src" || (! -L $path && (! -d $path || -x $path)) ]]
}

# for_each_orphan COMMAND: runs it for each `output` that is to go, and says why others stay.
for_each_orphan() {
    local name output tree condition target
    while IFS=$'\t' read -r name output tree condition <&8; do
        printf -v name %b "$name"
        printf -v tree %b "$tree"
        printf -v target %s/%b "$dest" "$output"
        # The outputs of another tree are for its own runs to judge.
        [[ $condition != foreign || ! -d $dest/$tree ]] || continue
        if [ ! -e "$target" ] || is_excluded "$name" || ! has_gone "$name"; then
            continue
        fi
        case $condition in
        intact) "$1" ;;
        changed) say "kept $target: its source has gone, but it is no longer as it was written" ;;
        *) say "kept $target: it has no source in $src, but may have come from another folder" ;;
        esac
    done 8< <(printf %s "$orphans")
}

list_orphan() {
    report_stale "$dest" "$output" 'its source has gone'
}

remove_orphan() {
    local said
    if said=$(rm -f "$target" 2>&1); then
        say "removed $target: its source has gone"
    else
        say "cannot remove $target: ${said##*: }"
        worst=3
    fi
}

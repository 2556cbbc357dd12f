# toon-batch.sh: the state folder.
#
# DEST/.toon-batch holds the lock, a file of records for each kind of output, and the work folder
# of the run. A record is "record OUTPUT SUM SOURCE SUM RECIPE ORIGIN": a source with one checksum,
# in the tree ORIGIN, gave an output with another. So one that is lost, torn or out of date only
# costs a conversion. Nothing needs doing when a run is killed.
# shellcheck disable=SC2034,SC2154 # the parts of toon-batch.sh share their variables

# Opening a pipe would hang, and mv would put the records inside a folder of their name.
check_state_folder() {
    local path hint='remove it, or move it away'
    path=$(find "$state" -type l 2>/dev/null)
    [ -z "$path" ] ||
        die 3 "${path%%$'\n'"$state"/*} is a link, which is not written through" "$hint"
    for path in "$state" "$work"; do
        [[ ! -e $path || -d $path ]] || die 3 "$path is not a folder" "$hint"
    done
    for path in "$state"/{lock,encode,decode,upgrade}; do
        [[ ! -e $path || -f $path ]] || die 3 "$path is not a regular file" "$hint"
    done
}

# flock(2) on descriptor 9: the kernel frees it when the last process of the run is gone.
# Only a lock that is held gives status 1 in silence.
try_lock() {
    if type -P flock >/dev/null; then
        flock -n 9
    elif type -P perl >/dev/null; then
        perl -MFcntl=:flock -e 'exit 0 if open(LOCK, ">>&=9") && flock(LOCK, LOCK_EX | LOCK_NB);
            $!{EWOULDBLOCK} ? exit 1 : die "$!\n"'
    else
        echo 'neither flock nor perl is installed'
        return 3
    fi
}

lock_dest() {
    local said status tries=$((patience * 5))
    check_state_folder
    said=$({ mkdir -p "$state" && : >>"$state/lock"; } 2>&1) ||
        die 3 "cannot write in $dest: ${said#*: line *: }"
    exec 9>>"$state/lock" || exit 3
    until said=$(try_lock 2>&1); do
        status=$?
        [[ $status -eq 1 && -z $said ]] ||
            die 3 "cannot lock $state/lock: ${said:-locking ended with status $status}"
        [ $((tries--)) -gt 0 ] ||
            die 3 "another run is still working on $dest" 'to wait longer, give --wait SECONDS'
        sleep 0.2 || exit 3
    done
}

# Prints the records for the lines of the plan in $1. A source that changed while it was being
# converted gets none, and so is done again.
new_records() {
    {
        printf %s "$1" | cut -f 1 | checksums "$src" source-sum
        printf %s "$1" | cut -f 2 | checksums "$dest" output-sum
        printf %s "$1"
    } | recipe=$recipe origin=$origin awk 'BEGIN { FS = OFS = "\t" }
        NF == 3 { sum[$1, $2] = $3 }
        NF == 4 && sum["source-sum", $1] == $3 && ("output-sum", $2) in sum {
            print "record", $2, sum["output-sum", $2], $1, $3, ENVIRON["recipe"], ENVIRON["origin"]
        }'
}

# Adds the work folder's records to those of its mode, keeping the last for each output that is
# still there.
keep_records() {
    local kind line path
    for kind in encode decode upgrade; do
        [ -d "$work/$kind" ] || continue
        # What a killed run left may have other hard links by now.
        rm -f "$work/all" "$work/kept"
        {
            [ ! -f "$state/$kind" ] || { cat "$state/$kind" && echo; }
            find "$work/$kind" -type f -exec cat {} +
        } | awk -F '\t' 'NF == 6 || NF == 7 { last[$2] = $0 }
            END { for (key in last) print last[key] }' | sort >"$work/all" || return
        while IFS= read -r line; do
            path=${line#*$'\t'}
            printf -v path %b "${path%%$'\t'*}"
            [ ! -e "$dest/$path" ] || printf '%s\n' "$line" || return
        done <"$work/all" >"$work/kept" && mv -f "$work/kept" "$state/$kind" || return
    done
}

# Leaves nothing of a run, however it ended, but its records.
tidy_up() {
    [ -d "$work" ] || return 0
    local status=0
    # The filters' temporary files, made since the run began. A name with an extension is not one.
    [[ -e $work/clean || ! -e $work/1.jobs ]] ||
        find "$dest/" -name '.toon-??????' ! -name '.*.*' -type f \
            -exec test ! {} -ot "$work/1.jobs" \; -exec rm -f {} +
    keep_records || status=3
    rm -rf "$work" && return "$status"
}

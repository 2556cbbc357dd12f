# toon-batch.sh: the state folder.
#
# DEST/.toon-batch holds the lock, a file of records for each kind of output, and the work folder
# of the run. A record is "record OUTPUT SUM SOURCE SUM RECIPE ORIGIN 3 FORM": a source with one
# checksum, in the tree ORIGIN, gave an output with another, and the TOON side was plain or packed.
# 3 is the format; format 1 ends after RECIPE, and 2 after ORIGIN. Losing a record never loses a
# file, so nothing needs doing when a run is killed.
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
    [ -e "$records" ] || : >"$records" || exit 3
}

# format_records RECIPE ORIGIN: turns the lines "0 OUTPUT SUM SOURCE SUM FORM" into records.
format_records() {
    recipe=$1 origin=$2 awk 'BEGIN { FS = OFS = "\t" }
        $1 == "0" && NF == 6 {
            print "record", $2, $3, $4, $5, ENVIRON["recipe"], ENVIRON["origin"], 3, $6
        }'
}

# keep_records DEST KIND: adds the work folder's records to the others, keeping the last for each
# output that is still there.
keep_records() {
    local records=$1/.toon-batch/$2 work=$1/.toon-batch/work line path
    [ -d "$work/$2" ] || return 0
    # What a killed run left may have other hard links by now.
    rm -f "$work/all" "$work/kept"
    {
        [ ! -f "$records" ] || { cat "$records" && echo; } || exit
        find "$work/$2" -type f -exec cat {} +
    } | awk -F '\t' 'NF >= 6 { last[$2] = $0 } END { for (key in last) print last[key] }' |
        sort >"$work/all" || return
    # For the mode, which keeps the names and checksums of private files private.
    [ ! -f "$records" ] || cp -p "$records" "$work/kept" || return
    while IFS= read -r line; do
        path=${line#*$'\t'}
        printf -v path %b "${path%%$'\t'*}"
        [ ! -e "$1/$path" ] || printf '%s\n' "$line" || return
    done <"$work/all" >"$work/kept" && mv -f "$work/kept" "$records"
}

# tidy_up DEST: leaves nothing of a run, however it ended, but its records.
tidy_up() {
    local work=$1/.toon-batch/work kind status=0
    [ -d "$work" ] || return 0
    # Temporary files and folders, made since the run began. A name with an extension is not one.
    [[ -e $work/clean || ! -e $work/1.jobs ]] ||
        find "$1/" \( -type d -name '.toon-stage.*' -prune -o \
            -type f -name '.toon-??????' ! -name '.*.*' \) \
            -exec test ! {} -ot "$work/1.jobs" \; -exec rm -rf {} +
    for kind in encode decode upgrade; do keep_records "$1" $kind || status=3; done
    rm -rf "$work" && return "$status"
}

# toon-batch.sh: the state folder. Uses batch-files.
#
# DEST/.toon-batch holds the lock, a file of records for each kind of output, and the work folder
# of the run. A record is "record OUTPUT SUM SOURCE SUM RECIPE ORIGIN 3 FORM": a source with one
# checksum, in the tree ORIGIN, gave an output with another, and the TOON side was plain or packed.
# 3 is the format; format 1 ends after RECIPE, and 2 after ORIGIN. Losing a record never loses a
# file, so nothing needs doing when a run is killed.
#
# In the work folder, N.jobs is a chunk of the plan, KIND/ holds the new records, and "clean" says
# that the run left no temporary file.
readonly src dest kind work

# Prints ORIGIN. It is the way from DEST, so that the two can be moved together.
name_tree() {
    local line
    line=$(printf './/././%s\n' "$(path_between "$dest" "$src")" | tag_names origin)
    line=${line#*$'\t'}
    printf '%s\n' "${line%$'\t'*}"
}

# Opening a pipe would hang, and mv would put the records inside a folder of their name.
check_state_folder() {
    local state=$dest/.toon-batch path hint='remove it, or move it away'
    [[ -e $state || -L $state ]] || return 0
    path=$(exec find "$state" -type l 2>/dev/null)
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

# lock_dest SECONDS: takes the lock and makes sure of the file of records, or exits.
lock_dest() {
    local state=$dest/.toon-batch said status tries=$(($1 * 5))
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
    [ -e "$state/$kind" ] || : >"$state/$kind" || exit 3
}

# make_work RECORDS: makes the work folder, with these as its first new records.
make_work() {
    mkdir -m 700 "$work" "$work/$kind" && printf %s "$1" >"$work/$kind/adopted"
}

give_up_work() {
    rm -rf "$work"
    die 3 "cannot write in $dest/.toon-batch"
}

# format_records RECIPE ORIGIN: turns the lines "0 OUTPUT SUM SOURCE SUM FORM" into records.
format_records() {
    recipe=$1 origin=$2 awk 'BEGIN { FS = OFS = "\t" }
        $1 == "0" && NF == 6 {
            print "record", $2, $3, $4, $5, ENVIRON["recipe"], ENVIRON["origin"], 3, $6
        }'
}

# keep_records KIND: adds the work folder's records to the others, keeping the last for each
# output that is still there.
keep_records() {
    local records=$dest/.toon-batch/$1 line path
    [ -d "$work/$1" ] || return 0
    # What a killed run left may have other hard links by now.
    [[ ! -e $work/all && ! -e $work/kept ]] || rm -f "$work/all" "$work/kept"
    {
        [ ! -s "$records" ] || { cat "$records" && echo; } || exit
        exec find "$work/$1" -type f -exec cat {} +
    } | awk -F '\t' 'NF >= 6 { last[$2] = $0 } END { for (key in last) print last[key] }' |
        sort >"$work/all" || return
    # For the mode, which keeps the names and checksums of private files private.
    [ ! -f "$records" ] || cp -p "$records" "$work/kept" || return
    while IFS= read -r line; do
        path=${line#*$'\t'}
        printf -v path %b "${path%%$'\t'*}"
        [ ! -e "$dest/$path" ] || printf '%s\n' "$line" || return
    done <"$work/all" >"$work/kept" && mv -f "$work/kept" "$records"
}

# Leaves nothing of a run, however it ended, but its records.
tidy_up() {
    local name status=0
    [ -d "$work" ] || return 0
    # Temporary files and folders, made since the run began. A name with an extension is not one.
    [[ -e $work/clean || ! -e $work/1.jobs ]] ||
        find "$dest/" \( -type d -name '.toon-stage.*' -prune -o \
            -type f -name '.toon-??????' ! -name '.*.*' \) \
            -exec test ! {} -ot "$work/1.jobs" \; -exec rm -rf {} +
    for name in encode decode upgrade; do keep_records $name || status=3; done
    rm -rf "$work" && return "$status"
}

# usage: sh batch-filter.sh COUNT WORD... [OPTION TARGET SOURCE]...
# toon-batch.sh: runs the command of COUNT words on each source, with one more option unless that is
# empty. Most of a small file's time goes on starting its filter, which a fresh sh does much faster
# than a busy bash. Prints each status, and reports a step to follow_workers on descriptor 3.
# Fails if nobody is listening there.
# shellcheck shell=sh

# Notes, such as that records were dropped, do not say which file they are about. Whether a
# file is packed has been settled by now.
name_source() {
    source=$1 awk '
        BEGIN { name = ENVIRON["source"]; gsub(/[\001-\037\177]|\302[\200-\237]/, "?", name) }
        /^toon-decode: this looks like packed TOON/ { next }
        !/:[0-9]+:[0-9]+: / && match($0, /^toon-[a-z]+: /) &&
            index($0, ENVIRON["source"] ":") != RLENGTH + 1 {
            $0 = substr($0, 1, RLENGTH) name ": " substr($0, RLENGTH + 1)
        }
        { sub(/\/\.toon-stage\.[0-9]+\//, "/"); print }'
}

umask 077
count=$1 wanted=option
shift
words=0
for word; do
    [ $words -gt 0 ] || set --
    if [ $words -lt "$count" ]; then
        set -- "$@" "$word"
        words=$((words + 1))
    elif [ $wanted = option ]; then
        option=$word wanted=target
    elif [ $wanted = target ]; then
        target=$word wanted=source
    else
        said=$("$@" ${option:+"$option"} -o "$target" "$word" 2>&1 >/dev/null)
        status=$? wanted=option
        [ -z "$said" ] || printf '%s\n' "$said" | name_source "$word" >&2
        echo $status
        printf '\001step\n' 2>/dev/null >&3 || exit
    fi
done

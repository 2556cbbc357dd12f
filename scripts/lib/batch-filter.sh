# usage: sh batch-filter.sh COUNT WORD... [TARGET SOURCE]...
# toon-batch.sh: runs the command of COUNT words on each pair. Most of a small file's time goes on
# starting its filter, which a fresh sh does much faster than a busy bash.
# Prints each status, and reports it on descriptor 3. Fails if nobody is listening there.
# shellcheck shell=sh

count=$1 mark=$(printf '\001') target=''
shift
words=0
for word; do
    [ $words -gt 0 ] || set --
    if [ $words -lt "$count" ]; then
        set -- "$@" "$word"
        words=$((words + 1))
    elif [ -z "$target" ]; then
        target=$word
    else
        "$@" -o "$target" "$word" >/dev/null
        status=$? target=''
        echo $status
        echo "$mark$status" 2>/dev/null >&3 || exit
    fi
done

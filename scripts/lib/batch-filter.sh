# usage: sh batch-filter.sh COUNT WORD... [TARGET SOURCE]...
# toon-batch.sh: runs the command of COUNT words on each pair. Most of a small file's time goes on
# starting its filter, which a fresh sh does much faster than a busy bash.
# Prints each status, and reports it on descriptor 3. Fails if nobody is listening there.
# shellcheck shell=sh

# Notes, such as that records were dropped, do not say which file they are about.
name_source() {
    source=$1 awk '
        BEGIN { name = ENVIRON["source"]; gsub(/[\001-\037\177]|\302[\200-\237]/, "?", name) }
        !/:[0-9]+:[0-9]+: / && match($0, /^toon-[a-z]+: /) &&
            index($0, ENVIRON["source"] ":") != RLENGTH + 1 {
            $0 = substr($0, 1, RLENGTH) name ": " substr($0, RLENGTH + 1)
        }
        { print }'
}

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
        said=$("$@" -o "$target" "$word" 2>&1 >/dev/null)
        status=$? target=''
        [ -z "$said" ] || printf '%s\n' "$said" | name_source "$word" >&2
        echo $status
        echo "$mark$status" 2>/dev/null >&3 || exit
    fi
done

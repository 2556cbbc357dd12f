# Splits UTF-8 into at most `most` files of `size` characters, named $PART1 and so on, in the C
# locale. Prints how many there are, and how many characters they had no room for.

function characters(text) {
    return length(text) - gsub(/[\200-\277]/, "", text)
}

# A piece is a line, or as much of one as a part can hold. Its rank says how good a place its start
# is for a split. total[n] counts the characters up to the end of piece n.
function add(text, ending, rank) {
    piece[++count] = text ending
    total[count] = total[count - 1] + characters(text) + length(ending)
    ranks[count] = rank
    heading[count] = file
}

# Small pieces let a long line fill its parts. They end after a blank if one is near.
function add_long_line(text, rank,    step, at, bytes) {
    step = size < 800 ? 1 + int(size / 8) : 100
    for (at = 1; total[count] <= room; at += bytes) {
        bytes = step
        if (match(substr(text, at, bytes), /.* /) && at + bytes <= length(text))
            bytes = RLENGTH
        while (substr(text, at + bytes, 1) ~ /[\200-\277]/ && bytes < step + 3)
            bytes++
        if (at + bytes > length(text))
            return add(substr(text, at), "\n", rank)
        add(substr(text, at, bytes), "", rank)
        rank = INSIDE_LINE
    }
    unread += characters(substr(text, at)) + 1
}

# A part's last newline is not sent.
function width(first, last) {
    return total[last] - total[first - 1] - (substr(piece[last], length(piece[last])) == "\n")
}

# A part that starts inside a file of a diff repeats the file's first line.
function repeated(first) {
    if (ranks[first] == FILE || characters(heading[first]) > size / 4 ||
        characters(heading[first]) + width(first, first) > size)
        return ""
    return heading[first]
}

# The last piece of the part that starts at `first`. It ends before a file or paragraph that would
# be whole in the next part.
function last_of(first, best_rank,    space, last, rank, start, end) {
    space = size - characters(repeated(first))
    for (last = first; last < count && width(first, last + 1) <= space;)
        last++
    for (rank = best_rank; rank > INSIDE_LINE && last < count; rank--) {
        for (start = last + 1; start > first && ranks[start] < rank;)
            start--
        for (end = start; end < count && ranks[end + 1] < rank && width(start, end) <= size;)
            end++
        if (start > first && width(start, end) <= size)
            return start - 1
    }
    return last
}

function plan(best_rank) {
    for (parts = 0; parts < most && ends[parts] < count; parts++)
        ends[parts + 1] = last_of(ends[parts] + 1, best_rank)
    return ends[parts] == count
}

BEGIN {
    INSIDE_LINE = 0; LINE = 1; PARAGRAPH = 2; FILE = 3
    count = total[0] = ends[0] = 0
    room = (size + 1) * most
}

{
    if (total[count] > room) {
        unread += characters($0) + 1
        next
    }
    rank = /^diff -/ ? FILE : /^@@/ || after_blank ? PARAGRAPH : LINE
    if (rank == FILE)
        file = $0 "\n"
    after_blank = /^[ \t\r]*$/
    if (characters($0) <= size)
        add($0, "\n", rank)
    else
        add_long_line($0, rank)
}

END {
    while (!unread && count > 1 && piece[count] == "\n")
        count--
    for (rank = FILE; !plan(rank) && rank > INSIDE_LINE;)
        rank--
    left_over = total[count] - total[ends[parts]] + unread
    for (part = 1; part <= parts; part++) {
        path = ENVIRON["PART"] part
        printf "%s", repeated(ends[part - 1] + 1) >path
        for (i = ends[part - 1] + 1; i <= ends[part]; i++)
            printf "%s", piece[i] >path
        if (part == parts && left_over > 0)
            printf "%s[%.0f more characters left out]\n", piece[i - 1] ~ /\n$/ ? "" : "\n", left_over >path
        close(path)
    }
    printf "%d %.0f\n", parts, left_over
}

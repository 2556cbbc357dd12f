# toon-batch.sh: carrying out the plan. It is cut into numbered chunks, which workers claim. They
# report to the main shell through a pipe, and stop when that is gone. Uses batch-sources,
# batch-convert, batch-publish and batch-state, which describes RECIPE and ORIGIN.
readonly kind work

# Chunks take their ids from here, so that the temporary files of another run are not in the way.
readonly first_id=$((RANDOM << 15 | RANDOM))

count_cores() {
    nproc 2>/dev/null || getconf _NPROCESSORS_ONLN || echo 1
}

# cut_plan PLAN FILES WORKERS: writes the plan for that many files to N.jobs in the work folder.
# Prints the number of chunks, and the bytes of the largest.
cut_plan() {
    # Several chunks a worker even out files of different sizes, but one of few bytes is not worth
    # its processes. A chunk is also what a kill can cost, and what GNU parallel holds in memory.
    local share=$((($2 + $3 - 1) / $3))
    printf %s "$1" | (cd "$work" && exec awk -F '\t' \
        -v most_files=$((share < 250 ? share : 250)) -v most_bytes=$((16 << 20)) \
        -v enough_files=$(($2 / ($3 * 4) + 1)) -v enough_bytes=$((64 << 10)) '
        NR == 1 || files == most_files || bytes >= most_bytes ||
        files >= enough_files && bytes >= enough_bytes {
            if (NR > 1 && close(chunk))
                exit 1
            chunk = ++chunks ".jobs"
            files = bytes = 0
        }
        {
            print >chunk
            files++
            split($3, sum, " ")
            if ((bytes += sum[2]) > largest)
                largest = bytes
        }
        END { printf "%d %.0f\n", chunks, largest; exit close(chunk) != 0 }')
}

# claim FILE: fails if another worker has made it.
claim() {
    local claimed
    set -C
    { : >"$1"; } 2>/dev/null
    claimed=$?
    set +C
    return $claimed
}

# run_chunk NUMBER RECIPE ORIGIN REPLY: REPLY is as for convert_jobs. Fails if nobody listens.
run_chunk() {
    local list=$work/$1.jobs results=$work/$1.results id=$((first_id + $1))
    local status statuses=() heard=0
    claim "$work/$kind/$1" || return 0
    is_in_place || on_stages "$list" $id mkdir -m 700 2>/dev/null
    convert_jobs "$list" $id "$4" 3>&1 >"$results" || heard=1
    if ! is_in_place; then
        publish "$results" >"$results.published"
        results+=.published
        on_stages "$list" $id rm -rf
    fi
    format_records "$2" "$3" <"$results" >>"$work/$kind/$1" || statuses=(trouble)
    while read -r status _; do statuses+=("$status"); done <"$results"
    [ ${#statuses[@]} -eq 0 ] || printf '\001%s\n' "${statuses[@]}" 2>/dev/null || heard=1
    return $heard
}

# run_workers WORKERS CHUNKS RECIPE ORIGIN
run_workers() {
    local worker chunk
    for ((worker = 0; worker < $1 && worker < $2; worker++)); do
        {
            trap : PIPE
            for ((chunk = 1; chunk <= $2; chunk++)); do
                run_chunk $chunk "$3" "$4" '' || break
            done
        } &
    done
    wait
}

# draw_bar DONE ALL
draw_bar() {
    local full='##############################' empty='                              '
    local width=$(($1 * ${#full} / $2))
    printf '\r[%s%s] %d/%d' "${full:0:width}" "${empty:width}" "$1" "$2" >&2
}

# follow_workers VARIABLE FILES HAS-BAR: reads the reports on that many files. Sets VARIABLE to the
# number converted, and returns the worst status. A report is the byte 1, and then "step" for the
# bar, a file's final status, or "trouble". With a bar, messages come this way too, to clear it.
follow_workers() {
    local mark=$'\001' line steps=0 stride=$(($2 / 200 + 1)) finished=0 good=0 status=0
    ! $3 || draw_bar 0 "$2"
    while IFS= read -r line; do
        case $line in
        "$mark"step) ! $3 || [ $((++steps % stride)) -ne 0 ] || draw_bar $steps "$2" ;;
        "$mark"*[!0-9]*) status=3 ;;
        "$mark"?*)
            line=${line#?}
            ((finished++, good += line == 0, status = line > status ? line : status))
            ;;
        *) printf '\r\033[K%s\n' "$line" >&2 && draw_bar $steps "$2" ;;
        esac
    done
    ! $3 || printf '\r\033[K' >&2
    printf -v "$1" %d $good
    return $((finished != $2 || status > 3 ? 3 : status))
}

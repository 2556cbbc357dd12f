# toon-batch.sh: carrying out the plan. It is cut into numbered chunks, which workers claim. They
# report each file's status to the main shell, and stop when that is gone.
# shellcheck disable=SC2034,SC2154 # the parts of toon-batch.sh share their variables

# A chunk is also what a kill can cost, and what GNU parallel holds in memory for a job.
most_files=250 most_bytes=$((16 << 20))
# A report is this mark, and then "step" for the bar, a file's final status, or "trouble".
report_mark=$'\001'
# Staging folders are numbered from here, so that those of another run are not in the way.
run_number=$((RANDOM << 15 | RANDOM))

# cut_plan WORKERS: sets `chunks`, `stale` and `largest_chunk`, in bytes.
cut_plan() {
    local counts
    stale=$(($(printf %s "$plan" | wc -l)))
    # Several chunks a worker even out files of different sizes.
    local files=$((stale / ($1 * 4) + 1))
    counts=$(printf %s "$plan" | (cd "$work" && awk -F '\t' -v most_bytes=$most_bytes \
        -v most_files=$((files < most_files ? files : most_files)) '
        NR == 1 || files == most_files || bytes >= most_bytes {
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
        END { printf "%d %.0f\n", chunks, largest; exit close(chunk) != 0 }')) || return
    chunks=${counts% *} largest_chunk=${counts#* }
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

# run_chunk NUMBER [REPLY]: fails if the main shell is gone.
run_chunk() {
    local list=$work/$1.jobs results=$work/$1.results stage=.toon-stage.$((run_number + $1))
    local status statuses=() heard=0
    claim "$work/$kind/$1" || return 0
    $in_place || on_stages "$dest" "$stage" "$list" mkdir -m 700 2>/dev/null
    convert_jobs "$list" $(($1 * most_files)) "$stage" "${2:-}" 3>&1 >"$results" || heard=1
    if ! $in_place; then
        publish "$src" "$dest" "$results" >"$results.published"
        results+=.published
        on_stages "$dest" "$stage" "$list" rm -rf
    fi
    format_records "$recipe" "$origin" <"$results" >>"$work/$kind/$1" || statuses=(trouble)
    while read -r status _; do statuses+=("$status"); done <"$results"
    [ ${#statuses[@]} -eq 0 ] || printf "$report_mark%s\n" "${statuses[@]}" 2>/dev/null || heard=1
    return $heard
}

run_workers() {
    local worker chunk
    for ((worker = 0; worker < $1 && worker < chunks; worker++)); do
        {
            trap : PIPE
            for ((chunk = 1; chunk <= chunks; chunk++)); do
                run_chunk $chunk || break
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

# Counts the workers' reports. On a terminal their messages come this way too, to clear the bar.
follow_workers() {
    local line steps=0 stride=$((stale / 200 + 1))
    ! $has_bar || draw_bar 0 "$stale"
    while IFS= read -r line; do
        case $line in
        "$report_mark"step) ! $has_bar || [ $((++steps % stride)) -ne 0 ] || draw_bar $steps "$stale" ;;
        "$report_mark"*[!0-9]*) worst=3 ;;
        "$report_mark"?*)
            line=$((${line#?} > 3 ? 3 : ${line#?}))
            finished=$((finished + 1)) failed=$((failed + (line > 0)))
            worst=$((line > worst ? line : worst))
            ;;
        *) printf '\r\033[K%s\n' "$line" >&2 && draw_bar $steps "$stale" ;;
        esac
    done
    ! $has_bar || printf '\r\033[K' >&2
}

give_up_work() {
    rm -rf "$work"
    die 3 "cannot write in $state"
}

# output_folders PLAN: prints the folders on the way to the outputs that may be written.
output_folders() {
    printf %s "$1" | awk -F '\t' '$6 !~ /^!/ { print $2 }' | folders_of
}

run_jobs() {
    local workers=${jobs:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN || echo 1)}
    local commas=${logins//[!,]/} has_bar=false
    [[ ! -t 2 || ${TERM:-} == dumb ]] || has_bar=true
    cut_plan $((workers * (${#commas} + 1))) || give_up_work
    make_folders "$src" "$dest" "$(output_folders "$plan")" || worst=3
    # A large shell is slow to fork.
    plan='' pairs=''
    follow_workers < <(
        ! $has_bar || exec 2>&1
        [ -z "$logins" ] || run_remotely || exit
        run_workers "$workers"
    )
    failed=$((failed + stale - finished))
    [ "$finished" -eq "$stale" ] || worst=3
}

carry_out_plan() {
    local stale=0 finished=0 failed=0
    restrict_modes "$src" "$dest" "$pairs" ||
        { worst=3 && say "cannot make all of $dest as private as $src"; }
    if [[ $plan || $orphans || $adopted ]]; then
        mkdir -m 700 "$work" "$work/$kind" || give_up_work
        printf %s "$adopted" >"$work/$kind/adopted" || give_up_work
        for_each_orphan remove_orphan
        [ -z "$plan" ] || run_jobs
        [ "$worst" -eq 3 ] || : >"$work/clean"
        tidy_up "$dest" || { worst=3 && say "cannot keep the records in $state"; }
    fi
    if [[ -t 2 || $failed -gt 0 ]]; then
        say "$((stale - failed)) done, $((total - stale)) up to date, $failed failed"
    fi
}

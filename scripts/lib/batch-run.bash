# toon-batch.sh: carrying out the plan. It is cut into numbered chunks, which workers claim. They
# report each file's status to the main shell, and stop when that is gone.
# shellcheck disable=SC2034,SC2154 # the parts of toon-batch.sh share their variables

# A chunk is also what a kill can cost, and what GNU parallel holds in memory for a job.
most_files=250 most_bytes=$((16 << 20))
# A report is this mark, and then a file's status or the word "trouble".
report_mark=$'\001'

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

claim() {
    local claimed
    set -C
    { : >"$work/$kind/$1"; } 2>/dev/null
    claimed=$?
    set +C
    return $claimed
}

make_folders() {
    local folders=() last=''
    while read_job; do
        [[ $verdict != '!'* ]] || continue
        [[ ${target%/*} == "$last" || -d ${target%/*} ]] || folders+=("${target%/*}")
        last=${target%/*}
    done
    # Each file that a failure here affects is reported in its turn.
    [ ${#folders[@]} -eq 0 ] || mkdir -p "${folders[@]}" 2>/dev/null
}

# Adds the jobs that succeed to `converted`.
run_queue() {
    local statuses status job=0
    { statuses=$(sh "$lib/batch-filter.sh" ${#filter[@]} "${filter[@]}" "${paths[@]}"); } 3>&1 ||
        heard=false
    for status in $statuses; do
        name=${queue[job]%%$'\t'*}
        [ "$status" -le 3 ] || refuse 3 "the conversion ended with status $status"
        [ "$status" -ne 0 ] || converted+=${queue[job]}
        job=$((job + 1))
    done
}

# run_chunk NUMBER [REPLY]: fails if the main shell is gone.
run_chunk() {
    local name output sum verdict source target status line converted='' heard=true
    local reply=${2:-} scratch=$work/$1.toon job_number=$(($1 * most_files))
    local queued queue=() paths=()
    claim "$1" || return 0
    make_folders 8<"$work/$1.jobs"
    while $heard && read_job; do
        job_number=$((job_number + 1))
        convert
        status=$? line=$name$'\t'$output$'\t'$sum$'\t-\n'
        if $queued; then
            queue+=("$line") paths+=("$target" "$source")
        else
            [ $status -ne 0 ] || converted+=$line
            echo "$report_mark$status" 2>/dev/null || heard=false
        fi
    done 8<"$work/$1.jobs"
    ! $heard || [ ${#queue[@]} -eq 0 ] || run_queue
    [ ! -e "$scratch" ] || rm -f "$scratch"
    new_records "$converted" >>"$work/$kind/$1" || echo "${report_mark}trouble" 2>/dev/null
    $heard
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

draw_bar() {
    local full='##############################' empty='                              '
    local width=$((finished * ${#full} / stale))
    printf '\r[%s%s] %d/%d' "${full:0:width}" "${empty:width}" "$finished" "$stale" >&2
}

# Counts the workers' reports. On a terminal their messages come this way too, to clear the bar.
follow_workers() {
    local line step=$((stale / 200 + 1))
    ! $has_bar || draw_bar
    while IFS= read -r line; do
        case $line in
        "$report_mark"*[!0-9]*) worst=3 ;;
        "$report_mark"?*)
            line=$((${line#?} > 3 ? 3 : ${line#?}))
            finished=$((finished + 1)) failed=$((failed + (line > 0)))
            worst=$((line > worst ? line : worst))
            ! $has_bar || [ $((finished % step)) -ne 0 ] || draw_bar
            ;;
        *) printf '\r\033[K%s\n' "$line" >&2 && draw_bar ;;
        esac
    done
    ! $has_bar || printf '\r\033[K' >&2
}

give_up_work() {
    rm -rf "$work"
    die 3 "cannot write in $state"
}

run_jobs() {
    local workers=${jobs:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN || echo 1)}
    local commas=${logins//[!,]/} has_bar=false
    [[ ! -t 2 || ${TERM:-} == dumb ]] || has_bar=true
    cut_plan $((workers * (${#commas} + 1))) || give_up_work
    # A large shell is slow to fork.
    plan=''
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
    if [[ $plan || $orphans || $adopted ]]; then
        mkdir -m 700 "$work" "$work/$kind" || give_up_work
        printf %s "$adopted" >"$work/$kind/adopted" || give_up_work
        for_each_orphan remove_orphan
        [ -z "$plan" ] || run_jobs
        [ "$worst" -eq 3 ] || : >"$work/clean"
        tidy_up || { worst=3 && say "cannot keep the records in $state"; }
    fi
    if [[ -t 2 || $failed -gt 0 ]]; then
        say "$((stale - failed)) done, $((total - stale)) up to date, $failed failed"
    fi
}

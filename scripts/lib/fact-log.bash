# The extraction log, whose format toon-facts(7) gives: a file, and the one before it.

log_folder=${FACT_LOG_DIR:-${XDG_STATE_HOME:-${HOME:-}/.local/state}/toon-tools}
[[ $log_folder == /* ]] || log_folder=$PWD/$log_folder
log_file=$log_folder/extractions.jsonl
older_log_file=$log_folder/extractions.1.jsonl
log_max_bytes=${FACT_LOG_MAX_BYTES:-2097152}

# read_clock VARIABLE: in milliseconds. EPOCHREALTIME came with bash 5.
read_clock() {
    local microseconds=${EPOCHREALTIME:-$(jq -n 'now * 1000 | floor')000}
    printf -v "$1" %s $((${microseconds//[!0-9]/} / 1000))
}

is_full() {
    [ -n "$(find "$1" -size "+${log_max_bytes}c" 2>/dev/null)" ]
}

# Needs no lock: a script that finds it has taken a fresh log by mistake puts the lines back.
rotate_log() {
    local taken=$log_file.$$
    mv "$log_file" "$taken" 2>/dev/null || return 0
    if is_full "$taken"; then
        mv -f "$taken" "$older_log_file"
    else
        cat "$taken" >>"$log_file" && rm -f "$taken"
    fi
}

# append_to_log FILE: cat adds a short file in one write, so lines of different scripts do not mix.
append_to_log() (
    umask 077
    [ -d "$log_folder" ] || mkdir -p "$log_folder" || exit
    ! is_full "$log_file" || rotate_log
    [ ! -s "$log_file" ] || [ -z "$(tail -c 1 "$log_file")" ] || echo >>"$log_file"
    cat <"$1" >>"$log_file"
)

print_log() {
    local file
    for file in "$older_log_file" "$log_file"; do
        [ ! -e "$file" ] || { cat "$file" && echo; } || return
    done
}

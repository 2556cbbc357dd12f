#!/usr/bin/env bats
# toon-batch.sh: the lock, and runs that are killed.
# shellcheck disable=SC2016,SC2154 # stand-ins expand their own variables; run sets stderr

load helpers
load toon-batch

# few_tools TOOL...: ./tools gets these, and all that a run needs but flock or perl.
few_tools() {
    local tool
    mkdir tools
    for tool in bash sh awk cat chmod cksum cp cut dirname find getconf ln ls mkdir mv rm sleep \
        sort touch wc xargs "$@"; do
        ln -s "$(command -v "$tool")" tools/
    done
}

batch_with_few_tools() {
    run --separate-stderr env PATH="$PWD/tools" "$ROOT/scripts/toon-batch.sh" "$@"
}

# cannot_lock TEXT: the last run said this, blamed no other run, and converted nothing.
cannot_lock() {
    fails 3 "$1"
    [[ $stderr != *'another run'* && ! -e out/1.toon ]] || show_result
}

@test "a second run waits for the first, and then has nothing to do" {
    numbered 3
    wrap_encoder '[ "$file" != src/2.json ] || pause'
    start encode src out
    batch --wait 0 encode src out
    fails 3 'another run is still working on out'
    # The first goes on only once the second has found the lock held.
    stand_in sleep "touch go; exec '$(command -v sleep)' \"\$@\""
    PATH=$PWD/tools:$PATH batch --wait=60 encode src out
    gives ''
    wait "$first"
    all_numbered 3
    [ "$(wc -l <calls)" -eq 3 ]
}

@test "without flock, perl takes the same lock" {
    needs perl
    few_tools perl
    numbered 2
    wrap_encoder '[ "$file" != src/1.json ] || pause'
    start encode src out
    batch_with_few_tools --wait 0 encode src out
    fails 3 'another run'
    touch go && wait "$first"
    rm out/2.toon
    batch_with_few_tools encode src out
    gives ''
    all_numbered 2
}

@test "a locking tool that fails or is missing is named as the cause" {
    numbered 1
    few_tools
    batch_with_few_tools encode src out
    cannot_lock 'neither flock nor perl'
    stand_in flock 'echo "flock: 9: No locks available" >&2; exit 71'
    batch_with_few_tools encode src out
    cannot_lock 'cannot lock out/.toon-batch/lock: flock: 9: No locks available'
    stand_in flock 'echo "flock: Function not implemented" >&2; exit 1'
    batch_with_few_tools encode src out
    cannot_lock 'Function not implemented'
    stand_in flock 'exit 65'
    batch_with_few_tools encode src out
    cannot_lock 'status 65'
    rm tools/mkdir
    batch_with_few_tools encode src out
    cannot_lock 'mkdir: command not found'
}

@test "perl tells a failure from a lock that is held" {
    needs perl
    numbered 1
    few_tools
    stand_in perl "exec '$(command -v perl)' \"\$@\" 9>&-"
    batch_with_few_tools encode src out
    cannot_lock 'Bad file descriptor'
}

@test "a DEST or a lock that may not be written is named as the cause" {
    numbered 1
    mkdir -m 555 out
    batch_unprivileged encode src out
    cannot_lock 'Permission denied'
    [ "${#stderr_lines[@]}" -eq 1 ]
    chmod 755 out && put out/.toon-batch/lock '' && chmod 444 out/.toon-batch/lock
    batch_unprivileged encode src out
    cannot_lock 'cannot write in out: out/.toon-batch/lock: Permission denied'
}

@test "a read-only disk is named as the cause" {
    numbered 1
    mkdir out
    unshare -rm mount -t tmpfs tmpfs out 2>/dev/null || skip 'cannot mount a disk here'
    run --separate-stderr unshare -rm \
        sh -c 'mount -rt tmpfs tmpfs out && toon-batch.sh encode src out'
    cannot_lock 'Read-only file system'
}

@test "a file in the way of the state is named as the cause" {
    local name
    numbered 1
    for name in .toon-batch .toon-batch/work; do
        rm -rf out && put "out/$name" mine
        batch encode src out
        cannot_lock "out/$name is not a folder"
        holds "out/$name" mine
    done
    for name in lock encode; do
        rm -r out && mkdir -p "out/.toon-batch/$name"
        batch encode src out
        cannot_lock "out/.toon-batch/$name is not a regular file"
    done
    rm -r out && ln -s nowhere out
    batch encode src out
    cannot_lock 'out is not a folder'
}

@test "a run killed in mid-file is finished by the next, which clears up after it" {
    # Large enough for two chunks.
    numbered 4 40000
    put out/.toon-backup mine
    touch -t 200101010000 out/.toon-backup
    # The real encoder, with its temporary file open, waits for input.
    wrap_encoder '[ "$file" != src/4.json ] || {
        writing() { find out/.toon-stage.* -name ".toon-??????" | grep -q .; }
        { eventually writing && pause; } | real -o "$2"; }'
    start -j 1 encode src out
    kill -KILL -- "-$first"
    wait "$first" || true
    [[ ! -e out/4.toon && $(find out -name '.toon-??????' | wc -l) -eq 2 ]]
    wrap_encoder ''
    redoes 'src/3.json src/4.json' encode src out
    rm out/.toon-backup
    all_numbered 4
    prints_nothing ls -A "$TMPDIR"
}

@test "workers stop when the main process is killed, and hold the lock until then" {
    numbered 4 40000
    wrap_encoder '[ "$file" != src/1.json ] || pause'
    start -j 1 encode src out
    kill -KILL "$first"
    wait "$first" || true
    batch --wait 0 encode src out
    fails 3 'another run'
    touch go
    redoes 'src/2.json src/3.json src/4.json' encode src out
    all_numbered 4
}

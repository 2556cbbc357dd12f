# Shared by the tests of toon-run, toon-claude-shell, toon-mcp and the hook.

load "${BASH_SOURCE[0]%/*}/helpers"

setup() {
    common_setup
    needs toon-run
    unset CLAUDECODE
    export SHELL=$BASH
    jq -n '[range(60) | {id: ., name: "job-\(. * 7919 % 1000)", state: "done"}]' >jobs.json
    # usage: suite TESTS STATUS. The one failure is in the middle.
    cat >suite <<'END'
#!/bin/sh
seq -f 'test %g of the suite passed' $(($1 / 2))
echo 'FAILED: the disk is full' >&2
seq -f 'test %g of the suite passed' $(($1 / 2 + 1)) "$1"
exit "$2"
END
    chmod +x suite
}

# unpacks_to FILE <TOON
unpacks_to() {
    toon-decode --unpack -c | cmp - <(jq -c . "$1")
}

# The path that a cut names.
saved_copy() {
    sed -n 's/^#.*all is in //p' "$@"
}

is_gone() {
    [[ $(ps -o stat= -p "$1") != [!Z]* ]]
}

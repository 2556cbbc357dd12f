#!/usr/bin/env bats
# The setup of toon-facts(7), as the page has it; and what earlier releases stored.
# shellcheck disable=SC2154,SC2016,SC2030,SC2031 # bats sets the results; inner shells expand

load helpers

# follow SECTION: runs its examples.
follow() {
    awk -v title=".Sh $1" '/^\.Sh/ { inside = $0 == title } inside' "$ROOT/man/toon-facts.7" >"$HOME/section.7"
    "$ROOT/tests/examples.sh" "$HOME/section.7"
}

is_idle() {
    prints_nothing ls "$TMPDIR"
}

# From here on the model gives a fact for each line `+lesson N` that it is shown, and lists them.
start_project() {
    needs git
    needs knowledge-search
    git config --global user.name me && git config --global user.email me@localhost
    git config --global init.defaultBranch main
    follow 'A WORKING SETUP'
    cd shop && eventually is_idle
    export ASKED=$HOME/asked GIT_EDITOR=true
    export FACT_MODEL_CMD='sed -n "s/^ *+ *lesson //p" | tee -a "$ASKED" | sed "s/.*/Lesson &|S.|commit|a|1/"'
}

# commit FILE N [OPTION]...
commit() {
    echo "lesson $2" >>"$1" && git add "$1" && git commit -qm "Add $2" "${@:3}"
}

# learnt N...: each of these was asked about once, and is stored, and git sees no change.
learnt() {
    eventually is_idle
    [ "$(sort -n "$ASKED" | paste -s -d ' ' -)" = "$*" ] || { cat "$ASKED" && return 1; }
    [ "$(fact-store --list | jq -r '.title | select(startswith("Lesson"))[7:]' | sort -n | paste -s -d ' ' -)" = "$*" ] &&
        prints_nothing git status --porcelain
}

@test "through branch, checkout, rebase and merge, git never refuses and each change is extracted once" {
    start_project
    commit a 1
    git checkout -qb topic
    commit b 2 && commit c 3
    learnt 1 2 3
    git checkout -q main
    commit a 4
    git checkout -q topic && git rebase -q main
    commit d 5
    git checkout -q main && commit e 6 && git merge -q --no-ff topic
    git checkout -q HEAD~3 && git clean -qfdx && git checkout -q main
    learnt 1 2 3 4 5 6
}

@test "nor do conflicts, amending, picking and squashing extract a change again" {
    start_project
    commit a 1
    git checkout -qb topic && commit a 2 && git checkout -q main && commit a 3
    git checkout -q topic && run -1 git rebase main
    printf 'lesson %s\n' 1 3 2 >a && git add a && git rebase --continue
    commit b 4 && git commit -q --amend -m Reworded && commit c 5 --amend
    git checkout -q main && git cherry-pick topic && git reset -q --hard HEAD~
    git merge -q --squash topic && git commit -q
    learnt 1 2 3 4 5
}

@test "a commit that is amended before the model has answered is asked about once" {
    start_project
    FACT_MODEL_CMD='until [ -e "$HOME/go" ]; do sleep 0.05; done; '$FACT_MODEL_CMD
    commit a 1 && git commit -q --amend -m Reworded
    touch "$HOME/go"
    learnt 1
}

@test "worktrees and subfolders share the store" {
    start_project
    git worktree add -q ../other && mkdir ../other/src && cd ../other/src
    commit a 1
    learnt 1
    cd ../../shop && git worktree remove ../other
    learnt 1
}

@test "the check for cron works with cron's environment" {
    follow MONITORING
    STAND_IN_ERROR=down fact-extract.sh text review test kb
    line=$(sed -n 's/^0 9 \* \* \* //p' "$HOME/section.7")
    run --separate-stderr env -i HOME="$HOME" PATH=/usr/bin:/bin sh -c "$line"
    [[ $status -eq 1 && -z $output && $(wc -l <kb/entries.jsonl) -eq 3 ]]
    [[ $stderr == 'fact-report.sh: warning: '*'calls to the model failed'* ]]
}

# stored_by RELEASE: copies its files, as if the project were here.
stored_by() {
    rm -rf kb log && cp -R "$ROOT/tests/data/facts-$1"/* .
    find log -type f -exec sh -c 'sed "s|/project|$PWD|g; s|WORD|catfish|" "$1" >new && mv new "$1"' sh {} \;
    export FACT_LOG_DIR=$PWD/log
}

@test "the stores and logs of both releases open whole" {
    for release in bf908e3 6e40be3; do
        stored_by $release
        fact-store --list kb | cmp - kb/entries.jsonl
        cp kb/entries.jsonl before
        run --separate-stderr fact-store kb <before
        gives '[]'
        fact-report.sh --json | satisfies '[.skipped_log_lines, .stores[].entries, .stores[].damaged] == [0, 4, 0]
            and (.overall | [.extractions, .unread, .model_failures, .facts_stored] == [3, 1, 1, 3])'
        ! command -v knowledge-search ||
            same "$(knowledge-search -p kb cafe | jq -c '.[] | del(.score)')" "$(tail -n 1 before | jq -c .)"
    done
}

@test "an entry with a repeated key opens with its last value" {
    mkdir kb && echo '{"title":"a","n":{"k":1,"k":2},"title":"b"}' >kb/entries.jsonl
    run --separate-stderr fact-store --list kb
    gives '{"title":"b","n":{"k":2}}'
}

@test "the last release's seen.txt counts, and its spool is redacted anew and asked about" {
    stored_by 6e40be3
    export STAND_IN_RECORD=$PWD/asked
    FACT_SKIP_SEEN=1 fact-extract.sh 'The client has no timeout.' review test kb
    [ ! -e asked.prompt ]
    STAND_IN_ERROR=down fact-extract.sh --retry
    run -1 grep -r fish log asked.prompt
    FACT_MODEL_CMD='cat >prompt; echo "New|S.|commit|a|1"' fact-extract.sh --retry
    [[ $(<prompt) == *'Focus: ops'*$'Fix the "deploy".\ncurl -u deploy:[redacted] example.org'* ]]
    [ "$(tail -n 1 kb/entries.jsonl | jq -r .origin)" = c0ffee ]
    prints_nothing ls log/retry
}

#!/usr/bin/env bats
# Labelled replies through the whole of fact-extract.sh.
# shellcheck disable=SC2016 # jq has variables

load ../helpers

setup() {
    shared=$(cd "${FIXTURES:-/nonexistent}/.." 2>/dev/null && pwd) || skip 'FIXTURES is not there'
    common_setup
}

# stored_from REPLY: prints the five fields of what a new store holds afterwards.
stored_from() {
    rm -rf kb && mkdir kb && : >kb/entries.jsonl
    FACT_MIN_SCORE=0 STAND_IN_REPLY=$1 fact-extract.sh text review test kb >/dev/null 2>&1 || return
    jq -s 'map({ title, summary, source, tags, relevance_score })' kb/entries.jsonl
}

@test "no wrong fact is stored, and at least 95% of the labelled ones are" {
    [ -d "$shared/replies" ] || skip 'the replies are not there'
    for reply in "$shared"/replies/*.txt; do
        stored_from "$reply" >stored
        jq -c --slurpfile stored stored --arg name "${reply##*/}" '(.facts // []) as $labelled
            | { $name, labelled: ($labelled | length),
                wrong: ($stored[0] - $labelled), missed: ($labelled - $stored[0]) }' \
            "${reply%.txt}.json" >>verdicts
    done
    jq -c 'select(.wrong + .missed != [])' verdicts
    read -r labelled missed wrong < <(jq -rs \
        '[(map(.labelled) | add), (map(.missed[]) | length), (map(.wrong[]) | length)] | @tsv' verdicts)
    echo "# $((labelled - missed)) of $labelled labelled facts, $wrong wrong" >&3
    [[ $labelled -gt 0 && $wrong -eq 0 && $((missed * 20)) -le $labelled ]]
}

@test "the wrapped table gives exactly its facts" {
    [ -f "$shared/cases/wrapped-facts.txt" ] || skip 'the case is not there'
    stored_from "$shared/cases/wrapped-facts.txt" >stored
    same "$(jq -S . stored)" "$(jq -S . "$shared/cases/wrapped-facts.json")"
}

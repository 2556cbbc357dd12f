#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016 # bats' run sets output and stderr; $ is jq's
# toon-pack --rag on what retrievers return. Each shape follows that product's own schema.

load helpers

setup() {
    common_setup
    needs toon-pack
}

# rag PROGRAM [OPTION]...: the tables for the response that jq makes. In it, hits(F) is two hits.
rag() {
    jq -nc 'def hits(f): [{p: "a.md", t: "One", s: 0.9}, {p: "b.md", t: "Two", s: 0.5} | f];'"$1" >in.json
    given '' toon-pack --rag --format json "${@:2}" in.json
    output=$(sed '1d; $d' <<<"$output")
}

each_gives() {
    local expected=$1 shape
    while read -r shape; do
        rag "$shape"
        gives "$expected" || { echo "$shape" && return 1; }
    done
}

@test "chunks with scores" {
    each_gives '{"contexts":[{"path":"a.md","content":"One","score":0.9},{"path":"b.md","content":"Two","score":0.5}]}' <<'END'
hits([{page_content: .t, metadata: {source: .p}}, .s])
hits([{lc: 1, type: "constructor", id: ["Document"], kwargs: {page_content: .t, metadata: {source: .p}}}, .s])
{response: "An answer", source_nodes: hits({node: {text: .t, metadata: {file_path: .p, file_name: "x"}}, score: .s})}
{documents: hits({content: .t, file_path: .p, score: .s, embedding: [0.1, 0.2]})}
{result: [hits({id: 1, score: .s, payload: {text: .t, source: .p}})], status: "ok"}
{result: {groups: hits({id: .p, hits: [{score: .s, payload: {page_content: .t, metadata: {source: .p}}}]})}}
{result: [{points: []}, {points: hits({score: .s, payload: {text: .t, path: .p}})}]}
{results: [], matches: hits({id: "1", score: .s, values: [], metadata: {text: .t, source: .p}})}
{result: {hits: hits({_id: "1", _score: .s, fields: {chunk_text: .t, source: .p}})}}
{data: {Get: {Chunk: hits({text: .t, source: .p, _additional: {score: (.s | tostring)}})}}}
{hits: {hits: hits({_score: .s, _source: {body: .t, path: .p}})}, aggregations: {top: {hits: {hits: [{_source: {body: "no"}}]}}}}
{response: {numFound: 2, docs: hits({content: [.t], path: [.p], score: .s})}}
{root: {fields: {totalCount: 2}, children: hits({relevance: .s, source: "engine", fields: {text: .t, url: .p}})}}
{hits: hits({document: {text: .t, path: .p}, hybrid_search_info: {rank_fusion_score: .s}, text_match: 5787301233652})}
{results: [{indexUid: "kb", hits: hits({content: .t, source: .p, _rankingScore: .s})}]}
{search_query: ["q"], data: hits({filename: .p, score: .s, content: [{type: "text", text: .t}]})}
{retrievalResults: hits({content: {text: .t}, location: {type: "WEB", webLocation: {url: .p}}, score: .s})}
{"@search.answers": [{text: "no", score: 1}], value: hits({"@search.score": .s, chunk: .t, filepath: .p})}
{contexts: {contexts: hits({sourceUri: .p, text: .t, score: .s})}}
hits({"@search.score": 31.5, "@search.reranker_score": .s, content: .t, source: .p})
hits([{page_content: .t, metadata: {source: .p, relevance_score: .s}}, 17])
hits({score: 17, rerank_score: .s, text: .t, path: .p})
{data: {Get: {Chunk: hits({text: .t, source: .p, _additional: {score: "17", rerank: [{score: .s}]}})}}}
{timed_out: false, _shards: {failed: 0}, hits: {hits: hits({_score: .s, _source: {body: .t, path: .p, error: "data"}})}}
hits({path: .p, content: .t, score: .s, error: "of the log, not of the search"})
{results: hits({index: 0, relevance_score: .s, document: {text: .t, source: .p}})}
END
}

@test "chunks with distances" {
    each_gives '{"contexts":[{"path":"a.md","content":"One","distance":0.9},{"path":"b.md","content":"Two","distance":0.5}]}' <<'END'
{ids: [hits(.p)], documents: [hits(.t)], metadatas: [hits({source: .p})], distances: [hits(.s)], included: ["documents"]}
{data: {Get: {Chunk: hits({content: .t, path: .p, _additional: {distance: .s, certainty: 0.7}})}}}
[hits({id: 1, distance: .s, entity: {text: .t, source: .p}})]
hits({text: .t, source: .p, vector: [0.5], _distance: .s})
END
}

@test "web results" {
    each_gives '{"web_results":[{"title":"T","url":"a.md","content":"One"},{"title":"T","url":"b.md","content":"Two"}]}' <<'END'
{results: hits({title: "T", url: .p, content: .t, score: .s}), images: [{url: "i", description: "no"}]}
{web: {results: hits({title: "T", url: .p, description: .t})}}
{organic_results: hits({title: "T", link: .p, snippet: .t, source: "Site"}), related_questions: [{title: "Q", link: "q", snippet: "no"}]}
{results: hits({title: "T", url: .p, highlights: [.t]})}
{items: hits({title: "T", link: .p, snippet: .t}), queries: {request: [{title: "Search"}]}}
{webPages: {value: hits({name: "T", url: .p, snippet: .t})}}
hits({title: "T", href: .p, body: .t})
{success: true, data: {web: hits({title: "T", url: .p, description: .t})}}
END
}

@test "no hits" {
    each_gives '{"contexts":[]}' <<'END'
[[]]
{ids: [[]], documents: [[]], metadatas: [[]], included: ["documents"]}
{data: {Get: {Chunk: []}}}
{results: [], images: [{url: "i", description: "no"}]}
{result: [{points: []}]}
{root: {fields: {totalCount: 0}}}
{type: "search", mixed: {main: []}}
{text: "the query", results: []}
END
}

@test "hits without a text are not an empty result" {
    while read -r shape; do
        rag "$shape"
        fails 1 'the fields are' || { echo "$shape" && return 1; }
    done <<'END'
{message: "no such collection"}
{results: [], matches: hits({id: .p, score: .s, values: []})}
{ids: [hits(.p)], documents: null, distances: [hits(.s)]}
{ids: [hits(.p)], documents: [[null, null]], distances: [hits(.s)]}
{results: hits({index: 0, relevance_score: .s})}
END
}

@test "the way out that an unknown shape names works" {
    rag '{found: hits({blurb: .t, where: .p}), tags: []}'
    fails 1 'blurb, where' "--path 'found' --fields content=FIELD,path=FIELD"
    rag '{found: hits({blurb: .t, where: .p})}' --path found --fields content=blurb,path=where
    gives '{"contexts":[{"content":"One","path":"a.md"},{"content":"Two","path":"b.md"}]}'
}

@test "a hit with nothing in it is an error, never a row of nulls" {
    rag 'hits({path: .p, content: .t}) + [null, {other: 1}]'
    fails 1 "hit 4 for 'contexts'"
}

@test "chunks and web results in one input make two tables" {
    rag '[{path: "a", content: "One"}, {title: "T", url: "u", snippet: "Two"}]' --name kb
    gives '{"kb":[{"path":"a","content":"One","score":null}],"kb_web_results":[{"title":"T","url":"u","content":"Two"}]}'
}

@test "every list of hits is kept" {
    each_gives '{"contexts":[{"path":"a.md","content":"One","score":0.9},{"path":"b.md","content":"Two","score":0.5}]}' <<'END'
hits({path: .p, content: .t, score: .s}) | {results: .[:1], more: .[1:]}
hits({path: .p, content: .t, score: .s}) | {kb: .[:1], faq: .[1:]}
hits({page_content: .t, metadata: {source: .p, score: .s}}) | {context: .[:1], answers: .[1:]}
{hits: {hits: []}, aggregations: {top: {hits: {hits: hits({_score: .s, _source: {body: .t, path: .p}})}}}}
END
    each_gives '{"web_results":[{"title":"T","url":"a.md","content":"One"},{"title":"T","url":"b.md","content":"Two"}]}' <<'END'
hits({title: "T", url: .p, description: .t}) | {web: {results: .[:1]}, news: {results: .[1:]}}
hits({title: "T", link: .p, snippet: .t}) | {organic_results: .[:1], results: .[1:]}
END
}

@test "a list that is not taken for hits is named in the output" {
    rag '{results: [], chat_history: [{role: "user", content: "no"}]}'
    [[ $status == 0 && $output == $'{"contexts":[]}\n# \'chat_history\' left out, since its items have no source or score' ]]
    rag '{results: [{content: "One"}], matches: hits({id: .p, score: .s})}' --fields content
    [[ $status == 0 && $output == $'{"contexts":[{"content":"One"}]}\n# \'matches\' left out, since its items have no text' ]]
}

@test "a search that failed is an error if it has no hits, and otherwise says so" {
    while IFS='|' read -r shape sign; do
        rag "[] as \$h | $shape"
        fails 1 'the search failed, and has no hits' "$sign" || { echo "$shape" && return 1; }
        rag "[{content: \"One\", path: \"a\"}] as \$h | $shape" --fields content
        [[ $status == 0 && $output == $'{"contexts":[{"content":"One"}]}\n# the search failed in part'*"$sign"* ]]
    done <<'END'
{timed_out: true, hits: {hits: $h}}|timed_out: true
{_shards: {total: 4, failed: 3}, hits: {hits: $h}}|_shards.failed: 3
{results: $h, unresponsive_engines: [["one", "timeout"]]}|timeout
{responseHeader: {partialResults: true}, response: {docs: $h}}|partialResults
{responses: [{hits: {hits: $h}}, {error: {type: "no_such_index"}, status: 404}]}|no_such_index
{results: [{hits: $h}, {code: 404, error: "Not\nfound"}]}|Not\nfound
{errors: [{message: "no such class"}], data: {Get: {Chunk: $h}}}|no such class
{success: false, data: $h}|success: false
{status: "Error", results: $h}|Error
{code: 1100, message: "no such collection", data: $h}|code: 1100
END
    rag '{timed_out: true, found: []}' --path found
    fails 1 'the search failed'
}

@test "page numbers get a column, and a page's label wins over its index" {
    each_gives '{"contexts":[{"path":"a.md","content":"One","score":0.9,"page":7},{"path":"b.md","content":"Two","score":0.5,"page":7}]}' <<'END'
hits([{page_content: .t, metadata: {source: .p, page: 7}}, .s])
hits([{page_content: .t, metadata: {source: .p, page: 6, page_label: "7"}}, .s])
hits([{pageContent: .t, metadata: {source: .p, loc: {pageNumber: 7}}}, .s])
hits({content: .t, score: .s, meta: {file_path: .p, page_number: 7}})
END
}

@test "a score keeps two decimals, or three significant digits below 0.1" {
    rag '[0.016393, 0.00099951, 0, 0.105, "0.987", -0.04449] | map({content: "x", score: .})' --fields score
    gives '{"contexts":[{"score":0.0164},{"score":0.001},{"score":0},{"score":0.11},{"score":0.99},{"score":-0.0445}]}'
}

@test "a hit that the reranker passed over has no score" {
    rag '[1.5, null] | map({content: "x", "@search.score": 30, "@search.reranker_score": .})' --fields content,score
    gives '{"contexts":[{"content":"x","score":1.5},{"content":"x","score":null}]}'
    rag '[null, null] | map({content: "x", "@search.score": 30, "@search.reranker_score": .})' --fields score
    gives '{"contexts":[{"score":30},{"score":30}]}'
}

@test "a budget drops the farthest of hits that have distances" {
    for by in '' --by=score --by=distance; do
        rag 'hits({text: .t, distance: .s}) | .[0].text *= 30' --fields content $by --max-tokens 25
        [[ $status == 0 && $output == $'{"contexts":[{"content":"Two"}]}\n# 1 of 2 records left out' ]]
    done
}

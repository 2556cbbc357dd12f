# The facts of a JSON reply, or null if it has no list of them, for jq 1.6 and later.
# It checks none of them: that is toon-decode's job.

def is_fact: type == "object" and has("title");
def is_envelope: type == "object" and ((.facts | type) == "array" or .should_store == false);

def facts:
    . as $envelope
    | if .should_store == false then [] else .facts end
    | map(if type != "object" then . else
        .relevance_score |= (. // $envelope.relevance_score)
        | if (.tags // []) | . == [] or . == "" then .tags = .key_concepts else . end
    end);

if is_envelope then facts
elif is_fact then { facts: [.] } | facts
elif type == "array" and (length == 0 or any(.[]; is_fact)) then { facts: . } | facts
else null end

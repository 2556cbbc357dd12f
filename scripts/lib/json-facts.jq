# Reads the facts of a JSON reply, given as $reply, for jq 1.6 and later. Prints one word (exact,
# mended, cut or unread) and then the facts. It checks none of them: that is fact-store's job.

def parsed: [try fromjson catch empty][0];
def is_fact: type == "object" and has("title");
def is_envelope: type == "object" and ((.facts | type) == "array" or .should_store == false);
def is_list: is_envelope or (type == "array" and (length == 0 or any(.[]; is_fact)));

# A JSON string cannot hold a line break, so a stray quote in prose spoils only its own line.
def tokens:
    split("\n")[] | ("\n", scan("\"(?:[^\"\\\\]|\\\\.)*\"|[\\[\\]{},:\"]|[^\\s\\[\\]{},:\"]+")), "\n";

# A value counts if it starts a line, or follows a colon and ends one. JSON that is quoted in the
# middle of a sentence or of a table's row does not.
def is_edge: . == "\n" or startswith("```");

# In the state below, `open` holds the text so far of each open container, and `safe` is the value
# as it would be if it were closed after its last whole fact.
def give_up: .found += [{ how: "cut", value: (.safe // "" | parsed) }] | .open = [] | .safe = null;

def closers: map(if startswith("[") then "]" else "}" end) | reverse | add;

def close($bracket; $ends_line):
    (.open[-1] | rtrimstr(",") + $bracket) as $text
    | .open |= .[:-1]
    | if .open == [] then
        .safe = null
        | if .starts_line or $ends_line then .found += [{ how: "mended", value: ($text | parsed) }] else . end
    elif $bracket == "}" and (.open | closers | . == "]" or . == "]}") then
        # A malformed fact becomes null, and costs the others nothing.
        .open[-1] += (if $text | parsed then $text else "null" end)
        | if (.open | length) == 1 or (.open[0] | test("\"facts\" *: *$"))
          then .safe = (.open | add + closers) else . end
    else .open[-1] += $text end;

def candidates:
    [tokens] as $tokens
    | def next_word($i): first($tokens[range($i + 1; $tokens | length)] | select(. != "\n")) // "";
      def starts_value($i):
        ($tokens[$i] + next_word($i)[:1]) as $start
        | if $start == "[]" then all($tokens[$i - 1, $i + 2]; is_edge)
          else ($start == "[{" or $start == "{\"") and ($tokens[$i - 1] | is_edge or . == ":") end;
    reduce range($tokens | length) as $i ({ open: [], found: [] };
        $tokens[$i] as $token
        | if $token == "\n" then .
        elif $token == "[" or $token == "{" then
            if .open != [] then .open += [$token]
            elif starts_value($i) then .open = [$token] | .starts_line = ($tokens[$i - 1] | is_edge)
            else . end
        elif .open == [] then .
        elif $token | startswith("```") then give_up
        elif $token == "]" or $token == "}" then
            if (.open[-1:] | closers) == $token
            then close($token; $tokens[$i + 1] | is_edge) else give_up end
        elif $token == "," then .open[-1] += ","
        else .open[-1] += " " + $token end)
    | if .open == [] then . else give_up end
    | .found;

# The last list wins, even if it cannot be read. Facts that stand alone are a list together.
def mended:
    candidates
    | map(select(.value | is_fact) | .value) as $alone
    | (map(select(.value | . == null or is_list)) | last) as $last
    | if $last.value == null and $alone != [] then { how: "mended", value: $alone } else $last end;

def as_score:
    if type != "string" then .
    elif test("^[01](\\.[0-9]+)?$") then tonumber
    elif test("^[0-9]+%$") then .[:-1] + "e-2" | tonumber
    else . end;

def facts:
    (objects // { facts: . }) as $envelope
    | if $envelope.should_store == false then [] else $envelope.facts end
    | map(if type != "object" then . else
        .relevance_score |= (if . == null then $envelope.relevance_score else . end | as_score)
        | if (.tags // []) | . == [] or . == "" then .tags = .key_concepts else . end
    end);

# Mending takes time that grows with the square of the length, and no model writes this much.
($reply | ltrimstr("\ufeff")) as $text
| ({ how: "exact", value: ($text | parsed) } | select(.value | is_list))
    // ($text | select(length <= 262144) | mended)
    // {}
| if .value == null then "unread", [] else .how, (.value | facts) end

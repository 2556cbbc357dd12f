# The questions and the marking of toon-eval.sh.

def shown: if test("^(-?[0-9][0-9.e+-]*|true|false|null)\\z") then . else tojson end;

def is_line($longest): type == "string" and length <= $longest and test("^\\S(.*\\S)?\\z");
def is_askable: is_line(160);

# JSON that a string holds, with each scalar a string, or else the value itself. A number that jq
# might have respelled becomes a string that is never asked about.
def opened:
    def as_strings:
        if type == "array" then map(as_strings)
        elif type == "object" then map_values(as_strings)
        elif type == "number" and (. != floor or fabs >= 1e15) then ""
        else tostring end;
    if type == "array" then map(opened)
    elif type == "object" then map_values(opened)
    elif type == "string" and test("^[\\[{]") then [fromjson?] as $inner
        | if $inner == [] then . else $inner[0] | as_strings end
    else . end;

def tally_key($path): "\($path | map(strings) | last // "" | sub(" ?\\(=[^(]*\\)\\z"; "")) \(getpath($path))";

def tally: . as $data | reduce paths(strings) as $path ({}; .[$data | tally_key($path)] += 1);

# The paths of the values that a transform moved: the packed form has them under their key less often
# than the data does.
def moved_paths($packed):
    . as $data | tally as $all | ($packed | tally) as $left
    | [ paths(is_askable) as $path | tally_key($path) as $key
        | select($all[$key] > ($left[$key] // 0)) | $path ];

def next_random: . * 48271 % 2147483647;

# The path of one scalar, by a random descent.
def descend($random):
    if (type == "array" or type == "object") and length > 0 then
        (if type == "array" then $random % length else keys_unsorted[$random % length] end) as $step
        | [$step] + (.[$step] | descend($random | next_random))
    else [] end;

# An element is named by a field that only it has this value in, else by its position.
def element($index; $asked):
    . as $array
    | first(
        (.[$index] | objects | to_entries[:8][]
            | select(.key != $asked and (.value | is_line(80))) as $field
            | select([limit(2; $array[] | objects | select(.[$field.key] == $field.value))]
                | length == 1)
            | "the record whose \($field.key | tojson) is \($field.value | shown)"),
        "item \($index + 1) (counting from 1)");

def wording($path):
    . as $data
    | [ range($path | length) as $i
        | if ($path[$i] | type) == "string" then $path[$i] | tojson
          else $data | getpath($path[:$i]) | element($path[$i]; $path[$i + 1]) end ]
    | "What is \(reverse | join(" in "))?";

# Every scalar of the data and of the packed form is a string. Every second question is about a
# moved value, if there are any.
def questions($count; $seed; $packed):
    opened | . as $data | moved_paths($packed | opened) as $moved
    | reduce limit($count * 20; $seed | next_random | recurse(next_random | next_random)) as $random
        ([]; if length == $count then . else
            ($random * 16807 % 2147483647) as $random
            | (if length % 2 == 1 and ($moved | length) > length then $moved[$random % ($moved | length)]
               else $data | descend($random) end) as $path
            | if $path != [] and ($data | getpath($path) | is_askable) and all(. != $path)
              then . + [$path] else . end
        end)
    | .[] as $path | $data
    | { question: wording($path), answer: getpath($path), moved: any($moved[]; . == $path) };

def question_line: "\(.question) \(.answer | tojson)" | gsub("[[:cntrl:]]"; "?");

# The reply is the answer, but for spaces, a fence, quotes, emphasis, a full stop or the case.
def is_right:
    (.answer | ascii_downcase) as $answer
    | .reply | sub("^\\s*(```\\w*\\n)?\\s*"; "") | sub("\\s*(\\n```)?\\s*\\z"; "")
    | any(recurse(
            if endswith(".") then .[:-1]
            elif test("^\".*\"\\z") then (fromjson? // null) // .[1:-1] | strings
            elif test("^(['`*]).*\\1\\z") then .[1:-1]
            else empty end);
        ascii_downcase == $answer);

def report($tokens):
    . as $results
    | { tokenizer: $tokens.tokenizer,
        forms: [ $tokens.files[] as $file
            | [ $results[] | select(.form == $file.file) | del(.form) | .right = is_right ]
            | (map(select(.right)) | length) as $right
            | { form: $file.file, tokens: $file.tokens, asked: length, right: $right,
                accuracy: ($right / length),
                moved: (map(select(.moved)) | { asked: length, right: map(select(.right)) | length }),
                replies: . } ] };

def column($width): tostring | ([range($width - length) | " "] | join("")) + .;

def table:
    "form     tokens    right  accuracy",
    (.forms[] | (.form + "      ")[:6] + (.tokens | column(9))
        + ("\(.right)/\(.asked)" | column(9)) + ("\(.accuracy * 100 | round)%" | column(10)));

# The questions and the marking of toon-eval.sh.

def shown: if test("^(-?[0-9][0-9.e+-]*|true|false|null)\\z") then . else tojson end;

def is_askable: type == "string" and length <= 80 and test("^\\S(.*\\S)?\\z");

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
            | select(.key != $asked and (.value | is_askable)) as $field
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

# Every scalar of the data is a string.
def questions($count; $seed):
    . as $data
    | reduce limit($count * 20; $seed | next_random | recurse(next_random | next_random)) as $random
        ([]; if length == $count then . else
            ($data | descend($random * 16807 % 2147483647)) as $path
            | if $path != [] and ($data | getpath($path) | is_askable) and all(. != $path)
              then . + [$path] else . end
        end)
    | .[] as $path | $data
    | { question: wording($path), answer: getpath($path) };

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
                accuracy: ($right / length), replies: . } ] };

def column($width): tostring | ([range($width - length) | " "] | join("")) + .;

def table:
    "form     tokens    right  accuracy",
    (.forms[] | (.form + "      ")[:6] + (.tokens | column(9))
        + ("\(.right)/\(.asked)" | column(9)) + ("\(.accuracy * 100 | round)%" | column(10)));

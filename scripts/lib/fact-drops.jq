# For each row that toon-decode's report says it dropped from $text: the reason, the row's lines,
# and a line of U+001E. It is text, so that it can be redacted.

def indentation: match("^[ \t]*").length;

# The line, those indented under it, and a closing bracket.
def row($lines; $first):
    ($lines[$first] // "" | indentation) as $outer
    | first(range($first + 1; $lines | length | . + 1)
        | select($lines[.] // "" | indentation <= $outer)) // $first
    | if $lines[.] // "" | test("^\\s*[]}],?\\s*$") then . + 1 else . end
    | $lines[$first:.] | join("\n");

($text | split("\n")) as $lines
| limit(100; .notes[] | select(.kind == "dropped"))
| "\(.message | gsub("\n"; " "))\n\(row($lines; [.line - 1, 0] | max))\n\u001e"

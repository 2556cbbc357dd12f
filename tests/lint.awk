# usage: awk -f lint.awk FILE...
# Finds lines of bats files and their helpers that cannot fail. List the helpers too: calls are
# followed by name. A line that is right as it stands ends with "# lint: REASON".

function complain(i, text) {
    if (raw[i] !~ /# lint: ./) {
        print place[i] ": " text
        found = 1
    }
}

function calls(text, names, file,    count, words, n) {
    count = split(text, words, /[^A-Za-z0-9_.-]+/)
    for (n = 1; n <= count; n++)
        if ((file, words[n]) in names || ("", words[n]) in names)
            return 1
    return 0
}

function first_word(text) {
    while (sub(/^[A-Za-z_]+=[^ ]* +/, "", text))
        continue
    sub(/ .*/, "", text)
    return text ~ /\(\)/ ? "" : text
}

function checks_status(i) {
    return raw[i] ~ /\$\{?status/ || calls(code[i], checkers, file[i])
}

# Whether the line keeps a status for a later line to look at.
function runs(i) {
    if (first_word(code[i]) == "run")
        return code[i] !~ /run( +--[a-z-]+)* +(-[0-9]|!)/
    return calls(first_word(code[i]), runners, file[i])
}

# A function that ends with an unchecked run is a runner, and one that looks at a status a checker.
function classify(    i, name) {
    for (i = 1; i <= lines; i++) {
        if (owner[i] == "")
            continue
        name = (file[i] ~ /\.bats$/ ? file[i] : "") SUBSEP owner[i]
        if (runs(i))
            runners[name] = 1
        else if (checks_status(i) && owner[i] != "show_result" && owner[i] != "says")
            checkers[name] = 1
        if (name in checkers)
            delete runners[name]
    }
}

function check_line(i,    text, is_last) {
    text = code[i]
    is_last = code[i + 1] == "}"
    if (text ~ /^! / && text !~ /\|\|/ && !is_last)
        complain(i, "a command after ! does not fail the test; use run !, or add || false")
    if (text ~ /^(\[.*\]|(cmp|diff|grep|test|satisfies|gives|fails|says) .*) && / &&
        text !~ /\|\||&& (continue|break|return)/ && !is_last)
        complain(i, "a check before && does not fail the test; give it a line of its own")
    if (text ~ /jq( +-[A-Za-z-]+)* +(-[a-mo-zA-Z]*e[a-mo-zA-Z]*|--exit-status)( |$)/)
        complain(i, "jq -e passes on empty input; use satisfies")
    if (raw[i] ~ /\[ "?\$\(.*\)"? !?==? "?\$\(/ && raw[i] !~ /(\[|=) "?\$\((printf|seq|echo) / ||
        text ~ /(cmp|diff) .*<\(.*\) <\(/ && text !~ /<\((printf|seq|echo) /)
        complain(i, "two commands that fail print the same; use same")
    if (raw[i] ~ /-z "?\$\([^<]/)
        complain(i, "a command that fails prints nothing too; use prints_nothing")
    if (text ~ /^for [a-z_]+ in \$\(/ && text !~ /in \$\(seq /)
        complain(i, "a command that fails gives no turns; assign its output first")
}

function check_runs(    i, waiting) {
    for (i = 1; i <= lines; i++) {
        if (waiting && (runs(i) || code[i] == "}" && !indented[i] && owner[waiting] == ""))
            complain(waiting, "nothing checks the status of this run")
        if (runs(i))
            waiting = i
        if (checks_status(i) || code[i] == "}")
            waiting = 0
    }
}

# Quotes that are misread must not hide the rest of the input.
continued && (FNR == 1 || /^@test /) {
    complain(lines, "cannot follow the quotes from here; simplify them")
    continued = 0
}

FNR == 1 { function_name = here_document = "" }

here_document != "" {
    if ($0 == here_document)
        here_document = ""
    next
}

/^ *(#|$)/ && !continued { next }

{
    if (!continued) {
        place[++lines] = FILENAME ":" FNR
        file[lines] = FILENAME
        indented[lines] = /^ /
    }
    line = $0
    sub(/^ +/, "", line)
    text = raw[lines] = raw[lines] (continued ? " " : "") line
    # What is quoted is not code. A quote that is still open joins the next line.
    gsub(/\\.|"([^"\\]|\\.)*"|\$'([^'\\]|\\.)*'|'[^']*'| # .*/, "_", text)
    code[lines] = text
    continued = text ~ /(\\|\||&&)$|["']/
    if (match($0, /<<-?'?[A-Z]+'?/) && substr($0, RSTART - 1, 1) != "<") {
        here_document = substr($0, RSTART, RLENGTH)
        gsub(/[^A-Z]/, "", here_document)
        continued = 0
    }
    owner[lines] = function_name
    if ($0 ~ /^[a-z_0-9]+\(\) \{$/)
        function_name = substr($0, 1, index($0, "(") - 1)
    else if ($0 == "}")
        function_name = ""
}

END {
    for (pass = 0; pass < 3; pass++)
        classify()
    for (i = 1; i <= lines; i++)
        check_line(i)
    check_runs()
    exit found
}

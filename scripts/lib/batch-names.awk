# toon-batch.sh: turns what find or cksum prints into one escaped line a file.
#
# Each path is made to start with ".//./". No name holds "//", so any other line is the rest of a
# name with a newline in it.
#
# Prints "TAG NAME TEXT-BEFORE-THE-NAME", with `tag` from the environment. For the tag "source" the
# last field is the name with `extension`, and names that start with `skip` are left out.

function escape(text,    escaped, character) {
    escaped = ""
    while (match(text, /[\001-\037\177\\]/)) {
        character = substr(text, RSTART, 1)
        escaped = escaped substr(text, 1, RSTART - 1) escapes[character]
        text = substr(text, RSTART + 1)
    }
    return escaped text
}

function finish(    output) {
    if (name == "" || (skip != "" && index(name, skip) == 1))
        return
    output = name = escape(name)
    if (extension != "")
        sub(/\.[A-Za-z]+$/, extension, output)
    print tag, name, (tag == "source" ? output : sum)
}

BEGIN {
    OFS = "\t"
    tag = ENVIRON["tag"]
    if (tag == "source") {
        skip = ENVIRON["skip"]
        extension = ENVIRON["extension"]
    }
    for (code = 1; code < 128; code++)
        escapes[sprintf("%c", code)] = sprintf("\\x%02x", code)
    escapes["\\"] = "\\\\"
    escapes["\n"] = "\\n"
}

(start = index($0, ".//./")) {
    finish()
    sum = substr($0, 1, start - 2)
    name = substr($0, start + 5)
    next
}

{ name = name "\n" $0 }

END { finish() }

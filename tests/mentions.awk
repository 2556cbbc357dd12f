# usage: words='WORD...' awk -f mentions.awk HELPER... FILE.bats
# Prints a regular expression for the name of each test that holds one of the words, itself or
# through the functions that it calls.

function mentions(text,    word) {
    for (word in wanted)
        if (text ~ "[^A-Za-z0-9_-]" word "[^A-Za-z0-9_-]")
            return 1
    return 0
}

BEGIN {
    for (n = split(ENVIRON["words"], list); n > 0; n--)
        wanted[list[n]] = 1
}

/^ *#/ { next }

/^@test / {
    block = tests[++count] = substr($0, 8, length($0) - 10)
    next
}

!block && /^[a-z_0-9]+\(\) *[{(]/ {
    block = substr($0, 1, index($0, "(") - 1)
    functions[block] = 1
}

{ body[block] = body[block] " " $0 " " }

/^[})]$/ || /^[a-z_0-9]+\(\) *\{.*\}$/ { block = "" }

END {
    do {
        grew = 0
        for (name in functions)
            if (!(name in wanted) && mentions(body[name]))
                grew = wanted[name] = 1
    } while (grew)
    for (n = 1; n <= count; n++)
        if ("setup" in wanted || mentions(body[""] body[tests[n]])) {
            gsub(/[^A-Za-z0-9 ]+/, ".*", tests[n])
            print "^" tests[n] "$"
        }
}

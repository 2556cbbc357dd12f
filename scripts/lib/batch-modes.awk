# toon-batch.sh: who must be kept from each path, as they cannot read a source that it tells of.
#
# Reads "input NAME LISTING" and "path PATH LISTING", from ls -ln, and then "pair NAME PATH".
# Prints "CLASSES ACCESS PATH". CLASSES is "go" or "o", as for chmod, "-" for none, or "?" if the
# source is not there. ACCESS is "open" if those classes have any now, and otherwise "shut".

# Readers are "all", the number of one group, or "none". With an ACL the group's bits are a mask.
function allowed(listing, bits,    field) {
    split(listing, field, " ")
    if (substr(field[1], 5, 3) !~ bits)
        return "none"
    return substr(field[1], 8, 3) ~ bits ? "all" : field[1] ~ /\+/ ? "none" : field[4]
}

function both(a, b) {
    return a == "all" ? b : b == "all" || a == b ? a : "none"
}

function reach(name,    folder) {
    if (name == ".")
        return "all"
    folder = name
    if (!sub(/\/[^\/]*$/, "", folder))
        folder = "."
    if (!(folder in reached))
        reached[folder] = both(reach(folder), allowed(source[folder], "[xst]$"))
    return reached[folder]
}

function readers(name) {
    return both(reach(name), allowed(source[name], source[name] ~ /^d/ ? "^r.[xst]" : "^r"))
}

BEGIN { FS = OFS = "\t" }

$1 == "input" { source[$2] = $3 }
$1 == "path" { listed[$2] = $3 }
$1 == "pair" && $3 in listed {
    if (!($2 in source))
        unknown[$3] = 1
    else if ($3 in limit)
        limit[$3] = both(limit[$3], readers($2))
    else
        limit[$3] = readers($2)
}

END {
    for (path in unknown)
        if (!(path in limit))
            print "?", "shut", path
    for (path in limit) {
        split(listed[path], field, " ")
        classes = limit[path] == "all" ? "-" : \
            limit[path] == field[4] && field[1] !~ /\+/ ? "o" : "go"
        bits = classes == "-" ? "" : classes == "o" ? substr(field[1], 8, 3) : substr(field[1], 5, 6)
        print classes, (bits ~ /[a-z]/ ? "open" : "shut"), path
    }
}

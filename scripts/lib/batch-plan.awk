# toon-batch.sh: joins sources, checksums and records. Prints these lines, and last the numbers of
# sources that are stale and up to date:
#
#   stale JOB                            not up to date
#   adopted RECORD                       up to date, by a record that did not yet name this tree
#   pair NAME PATH                       if any source is private: a file that tells of this one
#   orphan NAME OUTPUT ORIGIN CONDITION  with --delete: a recorded output of no listed source
#
# It reads "source NAME OUTPUT", "source-sum NAME SUM", "output-sum OUTPUT SUM", "link PATH" and the
# records that batch-state.bash describes. From the environment it takes
#
#   mode, delete, force   as on the command line
#   origin, recipe, form  what a new record would hold
#   kind                  the name of the file of records
#   in_place              "true" for an upgrade of SRC itself
#   ignore_case, private  not empty if DEST ignores case, and if a source may be private
#
# A job is "NAME OUTPUT SUM WRITTEN FORM VERDICT". WRITTEN is the checksum that the output may have
# and be replaced, "any", or "-". A verdict with "!" forbids the conversion.

function place(path) {
    return ENVIRON["ignore_case"] ? tolower(path) : path
}

function link_on_way(path) {
    while (!(path in is_link))
        if (!sub(/\/[^\/]*$/, "", path))
            return ""
    return path
}

# Only an upgrade's outputs are named like its sources, and those need not be listed: one may be
# excluded.
function is_another_source(output) {
    return ENVIRON["mode"] == "upgrade" && inner != "" && index(output, inner) == 1 &&
        (output in output_sum || substr(output, length(inner) + 1) in is_source)
}

function verdict(name, output,    key, link, was) {
    key = place(output)
    if (key in second)
        return "!its output " output " would also be that of " \
            (name == first[key] ? second[key] : first[key]) "; rename one"
    if (key in folders)
        return "!its output " output " would also be a folder; rename one"
    if (is_another_source(output))
        return "!its output " output " would replace another source; give another DEST"
    if ((link = link_on_way(output)) != "")
        return "!its output " output " is " (link == output ? "a link" : "behind the link " link) \
            ", which is not written through; remove the link"
    if (!(output in output_sum))
        return "no output"
    if (!(output in record))
        return "no record of its output"
    split(record[output], was, "\t")
    if (was[3] != output_sum[output] && !in_place)
        return "the output changed"
    if (was[7] != "" && was[7] != origin && was[5] != source_sum[name])
        return "its output came from another tree"
    if (was[4] != name || was[5] != source_sum[name])
        return "the source changed"
    return was[6] != ENVIRON["recipe"] ? "the options or the version changed" : ""
}

# A file that was upgraded in place is still its user's. Records of six fields do not name the tree,
# so there it is any file that equals its source.
function is_users_file(sum, sum_of_source, tree) {
    return ENVIRON["mode"] == "upgrade" && (tree == "" ? sum == sum_of_source : tree == "./")
}

function written(output,    was) {
    if (ENVIRON["force"] == "true")
        return "any"
    return output in record && split(record[output], was) ? was[3] : "-"
}

# Records of six fields are older, and do not say which tree they came from.
function condition(output, sum, tree) {
    if (tree != origin)
        return tree == "" ? "unclaimed" : "foreign"
    return output in output_sum && output_sum[output] == sum && link_on_way(output) == "" \
        ? "intact" : "changed"
}

function is_orphan(output) {
    return !(place(output) in first) && !is_another_source(output) && ("/" output) !~ /\/\.\.\//
}

BEGIN {
    FS = OFS = "\t"
    origin = ENVIRON["origin"]
    inner = substr(origin, 3)
    in_place = ENVIRON["in_place"] == "true"
}

$1 == "source" {
    names[++count] = $2
    outputs[count] = $3
    is_source[$2] = 1
    path = place($3)
    if (path in first)
        second[path] = $2
    else
        first[path] = $2
    while (sub(/\/[^\/]*$/, "", path))
        folders[path] = 1
}
$1 == "source-sum" { source_sum[$2] = $3 }
$1 == "output-sum" { output_sum[$2] = $3 }
$1 == "link" { is_link[$2] = 1 }
$1 == "record" && NF >= 6 && (in_place || !is_users_file($3, $5, $7)) {
    if (!($2 in record))
        recorded[++records] = $2
    record[$2] = $0
}

END {
    for (i = 1; i <= count; i++) {
        name = names[i]
        if ((why = verdict(name, outputs[i])) != "") {
            stale++
            print "stale", name, outputs[i], (source_sum[name] ? source_sum[name] : "-"),
                written(outputs[i]), ENVIRON["form"], why
        } else if (split(record[outputs[i]], was) && was[7] != origin) {
            print "adopted", was[1], was[2], was[3], was[4], was[5], was[6], origin, was[8], was[9]
        }
        if (!ENVIRON["private"])
            continue
        print "pair", name, ".toon-batch/" ENVIRON["kind"]
        if (!in_place && outputs[i] in record && link_on_way(outputs[i]) == "")
            print "pair", name, outputs[i]
    }
    for (i = 1; ENVIRON["delete"] == "true" && i <= records; i++)
        if (is_orphan(recorded[i]) && split(record[recorded[i]], was))
            print "orphan", was[4], was[2], (was[7] ? was[7] : "-"),
                condition(was[2], was[3], was[7])
    printf "%d %d\n", stale, count - stale
}

# toon-batch.sh: joins sources, checksums and records. Prints "NAME OUTPUT SUM VERDICT" for each
# source that is not up to date, and last the number of sources. A verdict that starts with "!"
# forbids the conversion.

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
    if (was[4] != name || was[5] != source_sum[name])
        return "the source changed"
    if (was[6] != ENVIRON["recipe"])
        return "the options or the version changed"
    return was[3] != output_sum[output] ? "the output changed" : ""
}

BEGIN { FS = OFS = "\t" }

$1 == "src-in-dest" { inner = $2 }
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
$1 == "record" { record[$2] = $0 }

END {
    for (i = 1; i <= count; i++)
        if ((why = verdict(names[i], outputs[i])) != "")
            print names[i], outputs[i], (source_sum[names[i]] ? source_sum[names[i]] : "-"), why
    print count + 0
}

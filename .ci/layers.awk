# Checks that each folder of sim/ includes only itself and the folders before it in this list.
BEGIN {
    n = split("core simgrid model shard plan input platform cost engine trace replay study search fit report api cli",
              folders)
    for (i = 1; i <= n; i++)
        level[folders[i]] = i
}

function complain(message) {
    printf "%s:%d: %s\n", FILENAME, FNR, message
    failed = 1
}

FNR == 1 {
    split(FILENAME, path, "/")
    here = path[2]
    if (!(here in level)) {
        complain("sim/" here " has no place in the list in .ci/layers.awk")
        nextfile
    }
}

/^[ \t]*#[ \t]*include[ \t]*["<]/ {
    split($0, words, /["<>]/)
    split(words[2], path, "/")
    if (words[2] ~ /\.\.\//)
        complain("name " words[2] " by its path from sim/")
    else if (path[1] in level && level[path[1]] > level[here])
        complain(here "/ may not include " words[2] ", since " path[1] "/ is a later stage")
}

END { exit failed }

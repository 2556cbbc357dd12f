# Writes what a diff changes in each file to $CHANGE1 and so on, and prints those names. Hashes,
# line numbers and context are left out, since a rebase alters them.

/^diff -/ {
    close(path)
    path = ENVIRON["CHANGE"] (++count)
    print path
    print >path
}

/^index / { hashes = $0 }
path && /^Binary files / { print hashes >path }
path && /^[-+]/ { print >path }

#!/usr/bin/env bash
# usage: wheel.sh STAGE
# Builds what the wheel holds, in the empty folder STAGE:
#   package/   goes into toon_utils, which so works even where only site-packages is copied
#   prefix/    goes into the environment: the commands, what they need, and the manual
#   platform   the wheel's platform tag
set -euo pipefail
export LC_ALL=C

stage=$(cd "$1" && pwd)
package=$stage/package prefix=$stage/prefix private=$stage/prefix/libexec/toon-tools
cd "$(dirname "$0")/../.."

if [ "$(uname)" != Linux ]; then
    echo 'wheel.sh: the wheel is for Linux; elsewhere, use make install' >&2
    exit 1
fi

# needed_libraries FILE...: the paths of those that not every system has.
needed_libraries() {
    ldd "$@" | sed -n 's/.* => \(\/.*\) (0x[0-9a-f]*)$/\1/p' | sort -u |
        grep -vE '/(ld-[^/]*|lib(c|m|dl|rt|pthread|gcc_s|toon-commands)\.[^/]*)$' || [ $? -eq 1 ]
}

# licence_of LIBRARY: from the system's package.
licence_of() {
    local path owner
    path=$(realpath "$1")
    if owner=$(dpkg -S "*/${path##*/}" 2>/dev/null); then
        cat "/usr/share/doc/${owner%%:*}/copyright"
    else
        rpm -qfL "$path" 2>/dev/null | xargs -r cat | grep ''
    fi
}

# bundle FOLDER FILE...: copies what the files need to FOLDER. Each copy gets a name of its own, of the same length,
# so that a process which loads the system's library too gets the right one for each user.
bundle() {
    local folder=$1 libraries library name copies=() renames=(-e '')
    shift
    libraries=$(needed_libraries "$@")
    while IFS= read -r library && [ -n "$library" ]; do
        name=${library##*/}
        install -m 644 "$library" "$folder/tt-${name#lib}"
        copies+=("$folder/tt-${name#lib}")
        renames+=(-e "s/${name//./\\.}\\x00/tt-${name#lib}\\x00/g")
        if ! licence_of "$library" >"$package/licenses/${name%%.*}.txt"; then
            echo "wheel.sh: found no licence for $name, so this wheel is only for this machine" >&2
            rm "$package/licenses/${name%%.*}.txt"
            portable=false
        fi
    done <<<"$libraries"
    strip --strip-unneeded "$@" "${copies[@]}"
    sed -i "${renames[@]}" "$@" "${copies[@]}"
    binaries+=("$@" "${copies[@]}")
}

jobs=$(getconf _NPROCESSORS_ONLN)
make -s -j"$jobs" install DESTDIR="$stage" PREFIX=/prefix
rm -r "${prefix:?}"/{include,lib,share/toon-tools/python}
# pip installs no symbolic links.
find "$prefix/share" -type l -exec cp --remove-destination "$prefix/share/bash-completion/completions/toon-tools.bash" {} \;

commands=()
for command in "$prefix"/bin/*; do
    [[ $command == *.sh || $command == *.py ]] || commands+=("$command")
done
rm "${commands[@]}"
mkdir -p "$package/licenses" "$private"
make -s -j"$jobs" -f scripts/release/wheel.mk STAGE="$stage" staged

portable=true binaries=()
bundle "$package" "$package"/libtoon.so.*
bundle "$private" "$private"/*.so "${commands[@]}"

glibc=$(objdump -p "${binaries[@]}" | sed -n 's/.* GLIBC_2\.\([0-9]*\).*/\1/p' | sort -n | tail -n 1)
if $portable && [ -n "$glibc" ]; then
    echo "manylinux_2_${glibc}_$(uname -m)"
else
    echo "linux_$(uname -m)"
fi >"$stage/platform"

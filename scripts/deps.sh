#!/usr/bin/env bash
# usage: deps.sh [--check] GROUP...
# Installs what the groups lack on Debian and Ubuntu. Elsewhere, or with --check, it lists the
# packages and fails.
set -euo pipefail

# Each need is KIND:WHAT:PACKAGE.
needs_of() {
    case $1 in
    build) echo "command:${CC:-cc}:gcc command:make:make header:stdio.h:libc6-dev" \
        "header:cjson/cJSON.h:libcjson-dev header:utf8proc.h:libutf8proc-dev" \
        "header:libstemmer.h:libstemmer-dev package:-:libpcre2-dev" ;;
    run) echo "command:jq:jq" ;;
    test) echo "command:bats:bats command:jq:jq command:git:git command:iconv:libc-bin command:ps:procps" \
        "command:python3:python3 package:-:python3-jsonschema command:zsh:zsh command:mlr:miller" \
        "command:yq:yq command:pkg-config:pkg-config" ;;
    vocabularies) echo "either:npm,curl:npm command:curl:curl" ;;
    lint) echo "command:clang:clang command:clang-tidy:clang-tidy" \
        "command:clang-format:clang-format command:shellcheck:shellcheck command:mandoc:mandoc" \
        "command:flake8:flake8 command:mypy:mypy" ;;
    python) echo "command:python3:python3" ;;
    node) echo "command:node:nodejs command:npm:npm" ;;
    bench) echo "command:python3:python3 command:c++:g++ package:-:libsimdjson-dev" ;;
    fuzz) echo "command:clang:clang package:-:libclang-rt-dev" ;;
    coverage) echo "command:gcov:gcc" ;;
    remote) echo "command:parallel:parallel command:ssh:openssh-client package:-:openssh-server" ;;
    package) echo "command:dpkg-shlibdeps:dpkg-dev command:pkg-config:pkg-config command:git:git" ;;
    arm64) echo "command:aarch64-linux-gnu-gcc:gcc-aarch64-linux-gnu" \
        "package:-:libc6-dev-arm64-cross command:qemu-aarch64:qemu-user" ;;
    *) echo "deps.sh: unknown group $1" >&2 && return 2 ;;
    esac
}

has_command() {
    command -v "$1" >/dev/null
}

is_present() {
    local kind=$1 what=$2 package=$3
    # shellcheck disable=SC2086 # CC and CPPFLAGS are lists of words
    case $kind in
    command) has_command "$what" ;;
    either) has_command "${what%,*}" || has_command "${what#*,}" ;;
    header) echo "#include <$what>" | ${CC:-cc} ${CPPFLAGS:-} -E - >/dev/null 2>&1 ;;
    package) ! has_command dpkg-query || dpkg-query -W -f '${Status}' "$package" 2>/dev/null |
        grep -q 'ok installed' ;;
    esac
}

check_only=false
if [ "${1:-}" = --check ]; then
    check_only=true
    shift
fi

missing=()
for group in "$@"; do
    needs=$(CC=${CC:+${CC%% *}} needs_of "$group")
    for need in $needs; do
        IFS=: read -r kind what package <<<"$need"
        is_present "$kind" "$what" "$package" || missing+=("$package")
    done
done
[ ${#missing[@]} -gt 0 ] || exit 0

if $check_only || ! has_command apt-get; then
    echo "Missing, by their Debian and Ubuntu names: ${missing[*]}" >&2
    echo "Install them with your package manager; on Debian or Ubuntu: scripts/deps.sh $*" >&2
    exit 1
fi

as_root=(env DEBIAN_FRONTEND=noninteractive)
[ "$(id -u)" -eq 0 ] || as_root=(sudo "${as_root[@]}")
echo "Installing with apt-get: ${missing[*]}"
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"

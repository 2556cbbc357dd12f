#!/usr/bin/env bats
# Installs the wheel, the sdist and a git URL, and uses each outside the checkout.
# PYTHON_ENV is an environment with packages.txt.

load ../helpers

# Nothing can be downloaded.
go_offline() {
    mkdir "$1"
    ln -s "$(type -P false)" "$1/npm"
    ln -s "$(type -P false)" "$1/curl"
    export PATH=$1:$PATH PIP_NO_INDEX=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_NO_CACHE_DIR=1
    unset MAKEFLAGS MFLAGS MAKELEVEL
}

setup_file() {
    export DIST=$BATS_FILE_TMPDIR/dist
    go_offline "$BATS_FILE_TMPDIR/offline"
    "$PYTHON_ENV/bin/python" -m build --no-isolation --sdist --wheel --outdir "$DIST" "$ROOT"
}

setup() {
    local path=$PATH
    common_setup
    unset TOON_BIN PYTHONPATH CLAUDE_VOCAB_DIR
    # These builds are here to be installed. The wheel in DIST holds the optimised one.
    export CFLAGS=-O0 PATH=$ROOT/tests/stand-ins:$path
    WHEEL=$(echo "$DIST"/*.whl)
}

# The environment borrows the backend, and what the guide imports.
install_from() {
    "$PYTHON_ENV/bin/python" -m venv --system-site-packages --without-pip 'a venv'
    export PATH="$PWD/a venv/bin:$PATH"
    python -m pip install -q --no-build-isolation "$1"
}

check_commands() {
    [ "$(toon-encode <<<'[{"a":1}]' | toon-decode -c)" = '[{"a":1}]' ]
    [ "$(printf 'hello world' | toon-count)" = 2 ]
}

# guide_block N: the guide's program, and then what it prints.
guide_block() {
    awk -v wanted="$1" '/^\.Ed/ { inside = 0 } inside && count == wanted; /^\.Bd/ { inside = 1; count++ }' \
        'a venv/share/man/man3/toon_utils.3' | sed "s/\\\\(aq/'/g; s/\\\\e/\\\\/g"
}

check_installed() {
    [ "$(type -P toon-encode)" = "$PWD/a venv/bin/toon-encode" ]
    check_commands
    "$ROOT/tests/examples.sh" "a venv/share/man/man3/toon_utils.3"
    guide_block 2 >guide.py
    python -W error::UserWarning guide.py >printed
    guide_block 3 | diff - printed
    [ -s printed ]
}

has_claude() {
    "$1" -t claude-4.7 </dev/null >/dev/null 2>&1
}

@test "the wheel holds every command and its types, and uninstalls" {
    install_from "$WHEEL"
    check_installed
    for command in "$BIN"/*; do
        [ -x "a venv/bin/${command##*/}" ]
    done
    mkdir json && echo '[1]' >json/a.json
    toon-batch.sh encode json toon
    [ "$(cat toon/a.toon)" = '[1]: 1' ]
    PATH=/nowhere 'a venv/bin/python' -m toon_utils validate "$(cat "$ROOT/tests/data/store-1/entries.jsonl")"
    echo 'import toon_utils; text: int = toon_utils.encode(1)' >typed.py
    run -1 python -m mypy --strict typed.py
    [[ $output == *'has type "str"'*'Found 1 error'* ]]
    python -m pip uninstall -q -y toon-tools
    prints_nothing find 'a venv' -type f -ipath '*toon*' ! -name '*.pyc'
}

@test "the sdist builds offline, with every tokenizer" {
    install_from "$DIST"/*.tar.gz
    check_installed
    ! has_claude "$BIN/toon-count" || has_claude toon-count
}

@test "a git URL builds, and says so if it cannot get Claude's vocabularies" {
    git init -q clone
    tar -xzf "$DIST"/*.tar.gz -C clone --strip-components 1 --exclude vocab --exclude PKG-INFO
    git -C clone add .
    git -C clone -c user.name=test -c user.email=test@example.org commit -qm 'Add everything'
    VOCAB_DIR=$VOCAB install_from "git+file://$PWD/clone"
    check_installed
    run -1 python -c 'import toon_utils; toon_utils.count("a", tokenizer="claude-4.7")'
    [[ $output == *"lacks Claude's vocabularies"* ]]
}

@test "pipx gives the commands" {
    # pipx first installs a pip for itself.
    PIP_FIND_LINKS=$("$PYTHON_ENV/bin/python" -c 'import ensurepip; print(ensurepip.__path__[0])')/_bundled \
        PIPX_HOME=$PWD/pipx PIPX_BIN_DIR=$PWD/bin PIPX_MAN_DIR=$PWD/man "$PYTHON_ENV/bin/pipx" install -q "$WHEEL"
    PATH=$PWD/bin:$PATH
    [ "$(type -P toon-encode)" = "$PWD/bin/toon-encode" ]
    check_commands
}

@test "auditwheel confirms the wheel's tag, and everything in it is stripped and licensed" {
    tag=${WHEEL##*-} tag=${tag%.whl}
    [[ $tag == manylinux_* ]]
    "$PYTHON_ENV/bin/auditwheel" show "$WHEEL" | tr -s ' \n' ' ' | grep -F "following platform tag: \"$tag\""
    "$PYTHON_ENV/bin/python" -m zipfile -e "$WHEEL" files
    for library in files/*.data/data/libexec/toon-tools/tt-* files/toon_utils/tt-*; do
        name=${library##*/tt-}
        grep -qi copyright "files/toon_utils/licenses/lib${name%%.*}.txt"
    done
    objdump -h files/toon_utils/*.so.* files/*.data/data/{bin/toon-pack,libexec/*/*} >sections
    run -1 grep -F .debug_ sections
}

@test "the wheel works in a root that has only Python and the C library" {
    [ "$(id -u)" -eq 0 ] || skip 'chroot needs root'
    python=$(realpath /usr/bin/python3)
    standard=$("$python" -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')
    mkdir -p root/tmp
    # shellcheck disable=SC2046 # these paths hold no spaces
    cp -L --parents "$python" $(ldd "$python" "$standard"/lib-dynload/_{ctypes,decimal}.* | grep -o '/[^ :]* (' | tr -d '(') root
    cp -R --parents "$standard" root
    prints_nothing find root -name 'libcjson*' -o -name 'libutf8proc*' -o -name 'libstemmer*' -o -name 'libpcre*'
    "$PYTHON_ENV/bin/python" -m pip install -q --no-compile --target root/app "$WHEEL"
    # Without /proc, the loader takes a command's place from this.
    export LD_ORIGIN_PATH=/app/bin PYTHONPATH=/app TMPDIR=/tmp
    [ "$(chroot root /app/bin/toon-pack <<<'[{"a":1}]' | chroot root /app/bin/toon-decode --unpack -c)" = '[{"a":1}]' ]
    chroot root "$python" -m toon_utils validate "$(cat "$ROOT/tests/data/store-1/entries.jsonl")"
    rm -r root/app/{bin,libexec}
    [ "$(chroot root "$python" -c 'import toon_utils as toon; print(toon.count("hello world"), toon.encode([1]))')" = '2 [1]: 1' ]
}

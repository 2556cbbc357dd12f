#!/usr/bin/env bats
# What the two libraries promise to programs in C and Python. unit/ tests each call.

load helpers

setup() {
    common_setup
    [ -z "${SANITIZED:-}" ] || skip 'instrumented'
    [ "$(uname)" = Linux ] || skip 'needs ELF'
    BUILD=$BIN/..
    export PYTHONPATH=$ROOT/scripts PYTHONDONTWRITEBYTECODE=1
}

# Sections that a running program can write to. The loader seals .data.rel.ro.
writable_sections() {
    objdump -hw "$1" | awk '/ALLOC/ && !/READONLY/ && $3 !~ /^0+$/ && $2 !~ /^\.data\.rel\.ro/ { print $2 }'
    nm -P "$1" | awk '$2 == "C" { print "common" }'
}

python_tests() {
    needs toon-pack
    python3 "$ROOT/tests/python/test_toon_utils.py" "$1"
}

@test "both libraries export what the headers declare, and the archive's other names have a prefix" {
    grep -ohE '\btoon_[a-z_]+\([a-zF]' "$ROOT"/src/include/*.h | cut -d '(' -f 1 | sort -u >declared
    nm -DP --defined-only "$BUILD/libtoon.so" | awk '$2 != "A" { print $1 }' | sort | diff - <(sed 's/$/@@TOON_1/' declared | sort)
    nm -gP --defined-only "$BUILD/libtoon.a" | awk 'NF > 2 && !/^toon__/ { print $1 }' | sort | diff - declared
    objdump -p "$BUILD/libtoon.so" | grep -E 'SONAME +libtoon\.so\.1$'
}

@test "the library has no mutable globals" {
    for variable in 'static int v' 'static int v = 1' 'static _Thread_local int v' 'const char *v = "a"' 'int v'; do
        echo "$variable; void *f(void) { return &v; }" | cc -fPIC -fcommon -c -o sample.o -xc -
        [ -n "$(writable_sections sample.o)" ]
    done
    run writable_sections "$BUILD/libtoon.a"
    [[ $status -eq 0 && -z $output ]]
}

@test "the library never prints or exits" {
    nm -u "$BUILD/libtoon.a" >used
    grep -qw malloc used
    run -1 grep -wE 'exit|_exit|abort|__assert_fail|stdout|stderr|(__)?v?printf(_chk)?|puts|putchar|perror' used
}

@test "a program that only converts needs neither cJSON nor a vocabulary, and keeps its own names" {
    cat >convert.c <<'END'
#include <toon.h>
int buffer_append(void) { return 0; }
int main(void)
{
    const struct toon_decode_options options = { .lenient = true, .expand_paths = true };
    char *json = toon_decode_buffer("a.b: 1", 6, NULL, &options, NULL);
    return buffer_append() + (puts(toon_encode_buffer(json, 27, NULL, NULL, NULL)) < 0);
}
END
    cc -s -I"$ROOT/src/include" -o static convert.c "$BUILD/libtoon.a"
    cc -I"$ROOT/src/include" -o shared convert.c -L"$BUILD" -ltoon
    [ "$(./static)" = $'a:\n  b: 1' ]
    [ "$(LD_LIBRARY_PATH=$BUILD ./shared)" = $'a:\n  b: 1' ]
    [ "$(wc -c <static)" -lt 400000 ]
}

@test "Python converts exactly, and names each fault" {
    python_tests Converting
}

@test "Python packs, fits and reads replies as the commands do" {
    python_tests Prompting
}

@test "Python serves many threads, and keeps no memory" {
    python_tests Services
}

@test "Python round-trips facts and older entries" {
    python_tests Facts
}

@test "the Python page's examples are right" {
    needs toon-pack
    "$ROOT/tests/examples.sh" "$ROOT/man/toon_utils.3"
}

"""toon-decode on long replies, held to a schema or full of junk: its time beside jq, its growth and its memory."""
import json
import random
from collections.abc import Callable
from typing import Any

from harness import MIB, Bench, Result, print_table
from suite_pack import write_records
from workloads import table

LARGE = 8 * MIB - 1024  # a longer reply is refused unread
RUNS = 3
MODES = (["--reply"], ["--facts"], ["--reply", "--json"])
HEADER = b"facts[9]{title,summary,source,tags,relevance_score}:\n"
Maker = Callable[[int], bytes]


def repeated(unit: bytes, start: bytes = b"") -> Maker:
    return lambda size: start + unit * ((size - len(start)) // len(unit))


def random_bytes(size: int) -> bytes:
    return random.Random(1).randbytes(size)


JUNK: dict[str, Maker] = {
    "random bytes": random_bytes,
    "blank lines": repeated(b"\n"),
    "very short lines": repeated(b"a\n"),
    "lines of one pipe": repeated(b"|\n"),
    "short fields": repeated(b"a: 1\n"),
    "rows with too few cells": repeated(b"  a\n", HEADER),
    "rows with too many cells": repeated(b"  a,b,c,d,e,f,g\n", HEADER),
    "rows of one comma": repeated(b",\n", HEADER),
    "rows with an open quote": repeated(b'  "a,b\n', HEADER),
    "list items that are no facts": repeated(b"- title: a\n", b"facts[9]:\n"),
    "repeated headers": repeated(HEADER),
    "repeated short headers": repeated(b"a[1]:\n"),
    "repeated fences": repeated(b"```\n"),
    "repeated tags": repeated(b"<think>\n</think>\n"),
    "one line of words": repeated(b"word "),
    "one line of openers": repeated(b"a[1]{"),
    "one row of commas": repeated(b"a, b,", HEADER + b"  "),
}
BROKEN_JSON: dict[str, Maker] = {
    "cut off": repeated(b'{"id":1,"name":"Ada"},', b'{"users":['),
    "cut off in a string": repeated(b"word ", b'{"text":"'),
    "endless brackets": repeated(b"["),
    "endless objects": repeated(b'{"a":'),
    "an opener on each line": repeated(b"{\n"),
    "malformed elements": repeated(b'{"id":1 "name" Ada},\n', b"[\n"),
}


def rows_of(**columns: Any) -> dict[str, Any]:
    return {"type": "object", "properties": columns, "required": list(columns)}


def numbered(header: bytes, row: bytes) -> Maker:
    return lambda size: header + b"".join(row % n for n in range(size // len(row % size) - 9))


TEXT = {"type": "string"}
TABLE = numbered(b"items[N|]{code|day}:\n", b"  AB-%d|2026-05-01\n")
# Each is the schema of a list's items, more keywords for the list, and the reply.
HELD: dict[str, tuple[dict[str, Any], dict[str, Any], Maker]] = {
    "types alone": (rows_of(code=TEXT, day=TEXT), {}, TABLE),
    "a pattern and a date": (
        rows_of(code=TEXT | {"pattern": "^[A-Z]+-[0-9]+$"}, day=TEXT | {"format": "date"}), {}, TABLE),
    "unique rows": (rows_of(code=TEXT, day=TEXT), {"uniqueItems": True}, TABLE),
    "the last of eight tagged forms": (
        {"oneOf": [rows_of(kind={"const": kind}, id={"type": "integer"}) for kind in "abcdefgh"]}, {},
        numbered(b"items[N]:\n", b"  - kind: h\n    id: %d\n")),
    "a pattern that backtracks, refused": (
        TEXT | {"pattern": "^(a|a?)+$"}, {}, repeated(b"  - " + b"a" * 16 + b"!\n", b"items[N]:\n")),
}


def measure(bench: Bench, mode: list[str], reply: bytes) -> Result:
    path = bench.work / "reply.txt"
    path.write_bytes(reply)
    # Status 1 is a refusal, which is a right answer here; a crash or a usage error is not.
    shell = ["sh", "-c", 'toon-decode "$@" 2>/dev/null; [ $? -le 1 ]', "sh"]
    return bench.measure([*shell, *mode, path], runs=RUNS)


def compare(bench: Bench, title: str, cases: list[tuple[str, str, list[str], Maker]]) -> None:
    """Each case is its name, that of its options, the options, and its reply."""
    valid = write_records(bench.work / "valid.json", table, LARGE // 1024)
    peer = bench.measure(["jq", "empty", valid], runs=RUNS)
    rows = [["valid JSON", "jq empty", f"{peer.seconds:.2f}", f"{peer.peak_mib:.0f}", "", "1.00"]]
    for name, reader, mode, make in cases:
        small, large = (measure(bench, mode, make(size)) for size in (LARGE // 10, LARGE))
        rows.append([name, reader, f"{large.seconds:.2f}", f"{large.peak_mib:.0f}",
                     f"{large.seconds / small.seconds:.1f}", f"{large.seconds / peer.seconds:.2f}"])
    columns = ["input", "read by", "seconds", "peak MiB", "times a tenth's time", "times jq's time"]
    print_table(title, columns, rows)


def in_each_mode(kinds: dict[str, Maker]) -> list[tuple[str, str, list[str], Maker]]:
    return [(name, " ".join(mode), mode, make) for name, make in kinds.items() for mode in MODES]


def run(bench: Bench) -> None:
    held = []
    for number, (name, (item, keywords, make)) in enumerate(HELD.items()):
        path = bench.work / f"schema-{number}.json"
        path.write_text(json.dumps({"type": "array", "items": item, **keywords}))
        held.append((name, "--schema", ["--schema", str(path)], make))
    compare(bench, "A reply of 8 MiB, held to a schema", held)
    compare(bench, "A reply of 8 MiB of junk", in_each_mode(JUNK))
    compare(bench, "A reply of 8 MiB of broken JSON", in_each_mode(BROKEN_JSON))

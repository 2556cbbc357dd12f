"""A GiB of records, and shapes that are slow if handled naively."""
import json
import random
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import MIB, Bench, print_table
from workloads import compact, table, write_workload


def deep(scale: int) -> str:
    return '[{"a":' * 499 + compact(["some text"] * 250_000 * scale) + "}]" * 499


def many_keys(scale: int) -> str:
    return compact({f"key{i}": i for i in range(100_000 * scale)})


def wide(scale: int) -> str:
    return compact([{f"column{i}": i for i in range(1000 * scale)}] * 150)


def shuffled(scale: int) -> str:
    rng = random.Random(1)
    return compact([dict(rng.sample(list(table(rng).items()), 8)) for _ in range(15_000 * scale)])


def wide_and_shuffled(scale: int) -> str:
    rng, count = random.Random(1), 1000 * scale
    return compact([{f"column{i}": i for i in rng.sample(range(count), count)} for _ in range(150)])


def colliding_keys(scale: int) -> str:
    """"Aa" and "BB" hash alike when multiplying by 31, and every key has the same ends."""
    bits = (f"{i:020b}".replace("0", "Aa").replace("1", "BB") for i in range(50_000 * scale))
    return compact({f"same_prefix_{key}_same_suffix": 1 for key in bits})


def one_string(scale: int) -> str:
    return '"' + "x" * (10 * MIB * scale) + '"'


def all_escapes(scale: int) -> str:
    return compact(['\n"\\\t\x01\b' * 50] * 3000 * scale)


def non_latin(scale: int) -> str:
    return compact([{"текст": "Съешь ещё булок, 東京の天気 😀" * 4}] * 15_000 * scale)


def non_latin_escaped(scale: int) -> str:
    return json.dumps(json.loads(non_latin(scale)))


SHAPES: list[Callable[[int], str]] = [
    deep, many_keys, wide, shuffled, wide_and_shuffled, colliding_keys, one_string, all_escapes,
    non_latin, non_latin_escaped,
]


def shape_row(bench: Bench, shape: Callable[[int], str]) -> list[str]:
    source, toon = bench.work / "shape.json", bench.work / "shape.toon"
    seconds = []
    for scale in (1, 10):
        source.write_text(shape(scale), encoding="utf-8")
        bench.output(["toon-encode", "-o", toon, source])
        commands = [["toon-encode", str(source)], ["toon-decode", "-c", str(toon)]]
        seconds.append([bench.measure(command).seconds for command in commands])
    simdjson = bench.measure([bench.build / "tools/bench/simdjson", source], 3).seconds
    cells = [f"{simdjson / large:.1f}× ({large:.3f} s); {large / small:.0f}" for small, large in zip(*seconds)]
    return [shape.__name__.replace("_", " "), f"{source.stat().st_size / MIB:.0f}", *cells]


def stream_figures(bench: Bench, mib: int) -> Iterator[tuple[str, str]]:
    array = write_workload(bench.work / "array.json", table, mib)
    toon, lines = bench.work / "array.toon", bench.work / "array.jsonl"
    bench.output(["toon-encode", "-o", toon, array])
    bench.output(["toon-decode", "-l", "-o", lines, toon])
    jobs: list[tuple[str, str, Path]] = [
        ("encode an array", "toon-encode", array), ("encode JSON Lines", "toon-encode -s", lines),
        ("decode", "toon-decode -c", toon), ("validate", "toon-validate", toon),
    ]
    for name, command, stdin in jobs:
        for way, line in (("file", command), ("pipe", f"cat | {command}")):
            result = bench.measure(["sh", "-c", line], 3, stdin)
            speed = stdin.stat().st_size / 1e6 / result.seconds
            yield f"{name}, from a {way}", f"{speed:.0f} MB/s, {result.peak_mib:.0f} MiB"
    for path in (array, toon, lines):
        path.unlink()


def run(bench: Bench) -> None:
    small, large = dict(stream_figures(bench, 32)), dict(stream_figures(bench, 1024))
    print_table("Flat records at two sizes", ["", "32 MiB", "1 GiB"], ([n, small[n], large[n]] for n in small))
    print_table(
        "Awkward shapes: speed against simdjson; time against a tenth of the input",
        ["shape", "MiB", "encode", "decode"], (shape_row(bench, shape) for shape in SHAPES),
    )

"""toon-pack: its time beside simdjson and the reference CLI, how it scales, and what it saves."""
import json
import os
import random
import statistics
from collections import defaultdict
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import Any

from harness import MIB, Bench, Command, print_table
from suite_count import built_tokenizers
from workloads import KINDS, compact, table, write_workload

Maker = Callable[[random.Random], Any]


def sparse(rng: random.Random) -> Any:
    return {"id": rng.randrange(10**6), **{f"k{rng.randrange(10**7)}": n for n in range(3)}}


def write_records(path: Path, record: Maker, kib: int) -> Path:
    rng = random.Random(1)
    records, size = [], 0
    while size < kib << 10:
        text = compact(record(rng))
        if size + len(text) < 1.1 * (kib << 10):
            records.append(text)
            size += len(text) + 1
    path.write_text(f"[{','.join(records)}]", encoding="utf-8")
    return path


def write_wide(path: Path, kib: int) -> Path:
    """Four records, each with three quarters of ever more fields."""
    fields = range(kib * 24)
    records = [{f"k{n:07}": n % 7 * row for n in fields if n % 4 != row} for row in range(4)]
    path.write_text(compact(records))
    return path


def nest(value: Any, levels: int) -> Any:
    for level in range(levels):
        value = {"inner": value, "level": level}
    return value


def with_budget(tokens: int, path: Path) -> Command:
    """Data whose first record does not fit is refused, which counts as an answer."""
    return ["sh", "-c", 'toon-pack --max-tokens "$0" "$1" 2>/dev/null || [ $? = 1 ]', str(tokens), path]


def beside_simdjson(bench: Bench) -> None:
    paths = [path for path in bench.inputs if path.stat().st_size > 16 * MIB]
    rows = []
    for path in paths or [write_workload(bench.work / f"{k.__name__}.json", k, 32) for k in KINDS]:
        quarter = int(bench.output(["sh", "-c", 'toon-pack "$0" | toon-count', path])) // 4
        commands: dict[str, Command] = {
            "simdjson": [bench.build / "tools/bench/simdjson", path], "whole": ["toon-pack", path],
            "small": with_budget(4000, path), "quarter": with_budget(quarter, path)}
        took = bench.take_turns({name: (c, Path(os.devnull)) for name, c in commands.items()})
        whole = took["whole"]
        rows.append([path.stem, f"{whole.seconds:.2f}", f"{whole.seconds / took['simdjson'].seconds:.2f}",
                     f"{whole.peak_mib * MIB / path.stat().st_size:.1f}",
                     *(f"{took[name].seconds / whole.seconds:.2f}" for name in ("small", "quarter"))])
    print_table("toon-pack on 32 MiB, and its time with a budget against none",
                ["input", "seconds", "times simdjson's", "memory, times the input", "4,000 tokens",
                 "a quarter of its tokens"], rows)


def by_depth(bench: Bench) -> None:
    rows, first = [], 0.0
    for levels in (2, 20, 200, 900):
        path = write_records(bench.work / "deep.json", lambda rng: nest(table(rng), levels), 8 << 10)
        took = bench.measure(["toon-pack", path])
        first = first or took.seconds
        rows.append([str(levels), f"{took.seconds:.2f}", f"{took.seconds / first:.1f}", f"{took.peak_mib:.0f}"])
    print_table("toon-pack on 8 MiB of ever deeper records", ["levels", "seconds", "times the first", "peak MiB"], rows)


def beside_reference(bench: Bench) -> None:
    rows = []
    for kind in KINDS:
        path = write_records(bench.work / "small.json", kind, 100)
        ours = bench.measure(["toon-pack", path], runs=11).seconds
        theirs = bench.measure([bench.modules / "node_modules/.bin/toon", path]).seconds
        rows.append([kind.__name__, f"{ours * 1e3:.1f}", f"{theirs * 1e3:.1f}",
                     f"{ours / theirs:.3f}"])
    print_table("toon-pack on 100 KiB, beside the reference CLI's plain encoding",
                ["input", "toon-pack ms", "reference ms", "share"], rows)


def scaling(bench: Bench) -> None:
    path = bench.work / "scaled.json"
    shapes: dict[str, Callable[[int], Path]] = {
        "table": lambda kib: write_records(path, table, kib),
        "sparse": lambda kib: write_records(path, sparse, kib),
        "wide": lambda kib: write_wide(path, kib),
    }
    rows = []
    for name, write in shapes.items():
        whole, halved = [], []
        for kib in (400, 4000):
            write(kib)
            tokens = len(bench.output(["toon-pack", path])) // 5
            whole.append(bench.measure(["toon-pack", path], runs=3))
            halved.append(bench.measure(with_budget(tokens, path), runs=3))
        for label, (small, large) in ((name, whole), (f"{name}, --max-tokens", halved)):
            rows.append([label, f"{large.seconds:.2f}", f"{large.peak_mib:.0f}",
                         f"{large.seconds / small.seconds:.1f}",
                         f"{large.peak_mib / small.peak_mib:.1f}"])
    print_table("toon-pack on 4 MB, against a tenth of it",
                ["input", "seconds", "peak MiB", "times the time", "times the memory"], rows)


def tokens_of(bench: Bench, path: Path, tokenizer: str, form: str) -> int:
    return int(bench.output(["sh", "-c", 'toon-pack -t "$1" --format "$2" "$0" | toon-count -t "$1"',
                             path, tokenizer, form]))


def packed_share(bench: Bench, path: Path, tokenizer: str) -> float:
    return tokens_of(bench, path, tokenizer, "auto") / tokens_of(bench, path, tokenizer, "json")


def savings(bench: Bench, paths: list[Path]) -> None:
    """For the files of one folder."""
    rows, shares, without = [], [], defaultdict(list)
    claude = built_tokenizers(bench)[2:]
    for path in paths:
        comparison = json.loads(bench.output(["toon-count", "--compare", "--json", path]))
        tokens = {form["form"]: form["tokens"] for form in comparison["forms"]}
        shares.append([tokens["toon"] / tokens["json"],
                       *(packed_share(bench, path, name) for name in ["o200k_base", *claude])])
        rows.append([path.name, str(tokens["json"]), *(f"{share:.3f}" for share in shares[-1])])
        for line in bench.output([bench.build / "tools/bench/transforms", path]).decode().splitlines():
            transform, count = line.split("\t")
            without[transform or "none"].append(int(count) / tokens["json"])
    means = [f"{statistics.geometric_mean(column):.3f}" for column in zip(*shares)]
    print_table(f"Tokens against compact JSON (o200k_base): {paths[0].parent.name}",
                ["input", "JSON tokens", "toon-encode", "toon-pack", *(f"in {name}" for name in claude)],
                [*rows, ["geometric mean", "", *means]])
    print_table("The same mean with one transform left out", list(without),
                [[f"{statistics.geometric_mean(column):.3f}" for column in without.values()]])


def run(bench: Bench) -> None:
    beside_simdjson(bench)
    by_depth(bench)
    beside_reference(bench)
    scaling(bench)
    paths = [path for path in bench.inputs if path.stat().st_size <= 16 * MIB]
    paths = paths or [write_records(bench.work / f"{kind.__name__}.json", kind, 100) for kind in KINDS]
    for _, group in groupby(paths, lambda path: path.parent):
        savings(bench, list(group))

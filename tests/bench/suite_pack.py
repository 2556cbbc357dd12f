"""toon-pack: its time beside the reference CLI, how it scales, and the tokens it saves."""
import json
import random
import statistics
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import Bench, print_table
from workloads import KINDS, compact, table

Maker = Callable[[random.Random], Any]


def sparse(rng: random.Random) -> Any:
    return {"id": rng.randrange(10**6), **{f"k{rng.randrange(10**7)}": n for n in range(3)}}


def write_records(path: Path, record: Maker, kib: int) -> Path:
    rng = random.Random(1)
    records, size = [], 0
    while size < kib << 10:
        records.append(compact(record(rng)))
        size += len(records[-1]) + 1
    path.write_text(f"[{','.join(records)}]", encoding="utf-8")
    return path


def write_wide(path: Path, kib: int) -> Path:
    """Four records, each with three quarters of ever more fields."""
    fields = range(kib * 24)
    records = [{f"k{n:07}": n % 7 * row for n in fields if n % 4 != row} for row in range(4)]
    path.write_text(compact(records))
    return path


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
            quiet = 'exec toon-pack --max-tokens "$0" "$1" 2>/dev/null'
            halved.append(bench.measure(["sh", "-c", quiet, str(tokens), path], runs=3))
        for label, (small, large) in ((name, whole), (f"{name}, --max-tokens", halved)):
            rows.append([label, f"{large.seconds:.2f}", f"{large.peak_mib:.0f}",
                         f"{large.seconds / small.seconds:.1f}",
                         f"{large.peak_mib / small.peak_mib:.1f}"])
    print_table("toon-pack on 4 MB, against a tenth of it",
                ["input", "seconds", "peak MiB", "times the time", "times the memory"], rows)


def savings(bench: Bench) -> None:
    paths = bench.inputs or [write_records(bench.work / f"{kind.__name__}.json", kind, 100)
                             for kind in KINDS]
    rows, plain, packed = [], [], []
    for path in paths:
        comparison = json.loads(bench.output(["toon-count", "--compare", "--json", path]))
        tokens = {form["form"]: form["tokens"] for form in comparison["forms"]}
        plain.append(tokens["toon"] / tokens["json"])
        packed.append(tokens[comparison["cheapest"]] / tokens["json"])
        rows.append([path.name, str(tokens["json"]), f"{plain[-1]:.3f}", f"{packed[-1]:.3f}"])
    means = [f"{statistics.geometric_mean(ratios):.3f}" for ratios in (plain, packed)]
    print_table("Tokens against compact JSON (o200k_base)",
                ["input", "JSON tokens", "toon-encode", "toon-pack"],
                [*rows, ["geometric mean", "", *means]])


def run(bench: Bench) -> None:
    beside_reference(bench)
    scaling(bench)
    savings(bench)

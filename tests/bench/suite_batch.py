"""toon-batch.sh on many small files, against one run of the reference CLI a file."""
import json
import os
import random
import time
from pathlib import Path
from statistics import median

from harness import Bench, Command, print_table

OUR_FILES = 2000
REFERENCE_FILES = 200
FOLDERS = 20
RUNS = 3


def write_tree(root: Path) -> list[Path]:
    chance = random.Random(1)
    paths = [root / f"shop-{n % FOLDERS}" / f"order-{n}.json" for n in range(OUR_FILES)]
    for number, path in enumerate(paths):
        items = [
            {"sku": f"A-{chance.randrange(9999)}", "count": chance.randint(1, 9),
             "price": chance.randrange(10000) / 100}
            for _ in range(chance.randint(2, 30))
        ]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"order": number, "paid": number % 3 > 0, "items": items}))
    return paths


def seconds(bench: Bench, command: Command) -> float:
    start = time.perf_counter()
    bench.output(command)
    return time.perf_counter() - start


def run(bench: Bench) -> None:
    source = bench.work / "src"
    paths = write_tree(source)
    sample = paths[:REFERENCE_FILES]
    loop = 'for file; do "$0" "$file" -o "$file.reference" >/dev/null 2>&1 || exit; done'
    peer = bench.modules / "node_modules/.bin/toon"
    reference = seconds(bench, ["sh", "-c", loop, peer, *sample])

    def batch(folder: str) -> float:
        return seconds(bench, ["toon-batch.sh", "encode", source, bench.work / folder])

    first = median(batch(f"out-{n}") for n in range(RUNS))
    again = median(batch("out-0") for _ in range(RUNS))

    outputs = bench.work / "out-0"
    if len(list(outputs.rglob("*.toon"))) != OUR_FILES:
        raise RuntimeError("toon-batch.sh left files out")
    for path in sample:
        ours = outputs / path.relative_to(source).with_suffix(".toon")
        if ours.read_text().rstrip("\n") != Path(f"{path}.reference").read_text().rstrip("\n"):
            raise RuntimeError(f"the outputs for {path.name} differ")

    rows = [
        ("reference CLI, one run a file, in turn", REFERENCE_FILES, reference),
        ("toon-batch.sh", OUR_FILES, first),
        ("toon-batch.sh, nothing to do", OUR_FILES, again),
    ]
    print_table(
        f"Many small files ({os.cpu_count()} cores)",
        ["run", "files", "seconds", "against the reference", "against our first run"],
        [[name, f"{files:,}", f"{taken:.2f}", f"{taken / reference:.3f}", f"{taken / first:.2f}"]
         for name, files, taken in rows],
    )

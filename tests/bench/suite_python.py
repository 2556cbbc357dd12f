"""toon_utils beside starting a command from Python, on a prompt's worth of data."""
import importlib
import json
import os
import statistics
import subprocess
import sys
import timeit
from collections.abc import Callable

from harness import ROOT, Bench, print_table
from suite_pack import write_records
from workloads import KINDS

KIB = 4


def run(bench: Bench) -> None:
    os.environ["TOON_BIN"] = str(bench.build / "bin")
    sys.path.insert(0, str(ROOT / "scripts"))
    toon_utils = importlib.import_module("toon_utils")
    rows = []
    for kind in KINDS:
        path = write_records(bench.work / "small.json", kind, KIB)
        value = json.loads(path.read_text())
        jobs: list[Callable[[], object]] = [
            lambda: toon_utils.pack(value),
            lambda: subprocess.run([bench.build / "bin/toon-pack"], input=json.dumps(value).encode(),
                                   stdout=subprocess.PIPE, check=True).stdout.decode(),
        ]
        assert jobs[0]() == jobs[1]()
        rounds = [[timeit.timeit(job, number=20) / 20 for job in jobs] for _ in range(15)]
        ours, process = map(statistics.median, zip(*rounds))
        rows.append([kind.__name__, str(path.stat().st_size), f"{ours * 1e3:.2f}", f"{process * 1e3:.2f}",
                     f"{process / ours:.1f}"])
    print_table(f"Packing {KIB} KiB from Python",
                ["input", "bytes", "toon_utils.pack ms", "toon-pack ms", "times as fast"], rows)

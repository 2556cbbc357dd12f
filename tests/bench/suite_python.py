"""toon_utils beside json and pandas, and beside starting a command for a prompt's worth of data."""
import importlib
import json
import os
import random
import statistics
import subprocess
import sys
import timeit
from collections.abc import Callable

from harness import ROOT, Bench, print_table
from suite_pack import write_records
from workloads import KINDS, nested, table, text

KIB = 4
RECORDS = 10000


def run(bench: Bench) -> None:
    beside_json_and_pandas(bench)
    beside_a_command(bench)


def beside_json_and_pandas(bench: Bench) -> None:
    rng = random.Random(1)
    inputs = {kind.__name__: [kind(rng) for _ in range(RECORDS)] for kind in (table, nested, text)}
    if (movies := bench.shared / "data/movies.json").exists():
        inputs["movies"] = (json.loads(movies.read_text()) * 4)[:RECORDS]
    for name, records in inputs.items():
        (bench.work / name).write_text(json.dumps(records))
    python = os.path.join(os.environ.get("PYTHON_ENV", ROOT / "build/python"), "bin/python")
    found = json.loads(bench.output(
        ["env", f"PYTHONPATH={ROOT / 'scripts'}", python, "-B", ROOT / "tests/bench/python_peers.py", *inputs]))

    def show(title: str, *groups: list[str]) -> None:
        """Each group is a peer, and then the calls that are measured against it."""
        heads = [head for peer, *ours in groups for head in (f"{peer} ms", *(f"{job} ÷ {peer}" for job in ours))]
        print_table(title, ["input", *heads], [
            [name, *(cell for peer, *ours in groups for cell in (
                f"{seconds[peer] * 1e3:.1f}", *(f"{seconds[job] / seconds[peer]:.2f}" for job in ours)))]
            for name, seconds in found.items()])

    show(f"{RECORDS:,} records from Python, beside json", ["dumps", "encode"], ["loads", "decode"])
    show(f"A DataFrame of {RECORDS:,} rows, beside its to_json", ["to_json", "encode(frame)", "pack to 4,000", "pack"])


def beside_a_command(bench: Bench) -> None:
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

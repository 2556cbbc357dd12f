"""toon-fit: its time beside jq, its memory on long streams, and what survives."""
import os
import random
from collections.abc import Callable
from pathlib import Path

from harness import MIB, Bench, print_table
from suite_pack import write_records
from workloads import KINDS, compact, table, words

RUNS = 100
BUDGET = "1000"


def record_line(rng: random.Random, odd: bool) -> str:
    return compact({**table(rng), **({"region": "needle"} if odd else {})})


def log_line(rng: random.Random, odd: bool) -> str:
    event = "ERROR lost the needle" if odd else f"INFO {words(rng, 3)}"
    return f"2026-03-01T10:{rng.randrange(60):02}:{rng.randrange(60):02}Z {event} in {rng.randrange(900)} ms"


LINES: list[Callable[[random.Random, bool], str]] = [record_line, log_line]


def beside_jq(bench: Bench) -> None:
    rows = []
    for kind in KINDS:
        path = write_records(bench.work / "small.json", kind, 100)
        took = bench.take_turns({"fit": (["toon-fit", path], Path(os.devnull)),
                                 "jq": (["jq", "-c", ".", path], Path(os.devnull))})
        ours, theirs = took["fit"].seconds, took["jq"].seconds
        rows.append([kind.__name__, f"{ours * 1e3:.1f}", f"{theirs * 1e3:.1f}", f"{ours / theirs:.2f}"])
    print_table("toon-fit on 100 KiB, beside jq -c", ["input", "toon-fit ms", "jq ms", "share"], rows)


def long_streams(bench: Bench) -> None:
    rows = []
    path = bench.work / "long.txt"
    for line in LINES:
        rng = random.Random(1)
        block = "".join(f"{line(rng, False)}\n" for _ in range(100_000)).encode()
        took = []
        for mib in (102, 1024):
            with path.open("wb") as file:
                while file.tell() < mib * MIB:
                    file.write(block[: block.index(b"\n", min(len(block), mib * MIB - file.tell()) - 1) + 1])
            took.append(bench.measure(["toon-fit", path], runs=1))
        rows.append([line.__name__, f"{took[1].seconds:.1f}", f"{took[1].seconds / took[0].seconds:.1f}",
                     f"{took[1].peak_mib:.0f}"])
    print_table("toon-fit on 1 GiB", ["lines", "seconds", "times a tenth's time", "peak MiB"], rows)


def tiny_values(bench: Bench) -> None:
    rows = []
    path = bench.work / "tiny.json"
    for name, text in (("5 MB of `1,`", f"[{'1,' * 2_500_000}1]"),
                       ("the longest such list that is read as JSON", f"[{'1,' * 279_000}1]"),
                       ("the most keys that are", compact({f"key {n:012}": n % 10 for n in range(139_000)}))):
        path.write_text(text, encoding="utf-8")
        took = bench.measure(["toon-fit", path], runs=3)
        rows.append([name, f"{took.seconds:.2f}", f"{took.peak_mib:.0f}"])
    print_table("toon-fit on tiny values", ["input", "seconds", "peak MiB"], rows)


def survival(bench: Bench) -> None:
    rows = []
    path = bench.work / "hidden.txt"
    for line in LINES:
        ours = theirs = 0
        for seed in range(RUNS):
            rng = random.Random(seed)
            hidden = rng.randrange(3000)
            lines = [f"{line(rng, number == hidden)}\n" for number in range(3000)]
            path.write_text("".join(lines), encoding="utf-8")
            ours += b"needle" in bench.output(["toon-fit", "-n", BUDGET, path])
            each_end = len(lines) * int(BUDGET) // int(bench.output(["toon-count", path]).split()[0]) // 2
            theirs += not each_end <= hidden < len(lines) - each_end
        rows.append([line.__name__, str(ours), str(theirs)])
    print_table(f"In {RUNS} runs, how often one odd line of 3,000 survives {BUDGET} tokens",
                ["lines", "toon-fit", "head and tail"], rows)


def run(bench: Bench) -> None:
    beside_jq(bench)
    long_streams(bench)
    tiny_values(bench)
    survival(bench)

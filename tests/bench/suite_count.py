"""toon-count: throughput beside native tiktoken, start-up beside cat, long runs, and memory."""
import base64
import itertools
import os
import random
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from harness import MIB, Bench, print_table
from workloads import compact, nested


def find_tiktoken(bench: Bench) -> Path | None:
    if given := os.environ.get("TIKTOKEN_PYTHON"):
        return Path(given).absolute()
    python = bench.build / "tiktoken/bin/python"
    if not python.exists() and shutil.which("micromamba"):
        subprocess.run(["micromamba", "create", "-qy", "-p", python.parents[1], "-c", "conda-forge",
                        "tiktoken"], stdout=subprocess.DEVNULL, check=False)
    return python if python.exists() else None


def write_prose(bench: Bench, path: Path, size: int) -> Path:
    """The vocabulary's words by Zipf's law, with a tail of new compounds: no sentence recurs."""
    lines = (bench.vocab / "o200k_base.tiktoken").read_bytes().splitlines()
    tokens = (base64.b64decode(line.split()[0]) for line in lines)
    words = [t[1:].decode() for t in tokens if t[:1] == b" " and t[1:].isalpha()]
    weights = list(itertools.accumulate(1 / rank for rank in range(10, len(words) + 10)))
    rng = random.Random(1)
    with path.open("w") as file:
        while size > 0:
            sentence = rng.choices(words, cum_weights=weights, k=rng.randint(5, 25))
            sentence[-1] += rng.choice(words)
            ending = rng.choice([". ", ", ", ".\n\n", f" ({rng.randrange(10**4)}). "])
            size -= file.write(" ".join(sentence) + ending)
    return path


def write_script(bench: Bench, path: Path, size: int, pattern: str) -> Path:
    """The vocabulary's tokens in another script, strung together by Zipf's law."""
    lines = (bench.vocab / "o200k_base.tiktoken").read_bytes().splitlines()
    tokens = (base64.b64decode(line.split()[0]).decode(errors="replace") for line in lines)
    parts = [token for token in tokens if re.fullmatch(pattern, token)]
    weights = list(itertools.accumulate(1 / rank for rank in range(10, len(parts) + 10)))
    rng = random.Random(1)
    with path.open("wb") as file:
        while size > 0:
            size -= file.write("".join([*rng.choices(parts, cum_weights=weights, k=rng.randint(3, 15)), ".\n"]).encode())
    return path


def write_json(path: Path, size: int) -> Path:
    rng = random.Random(1)
    with path.open("w", encoding="utf-8") as file:
        while size > 0:
            size -= file.write(compact(nested(rng)) + "\n")
    return path


def throughput(bench: Bench, paths: Sequence[Path]) -> None:
    peer = [["", ""]] * len(paths)
    if python := find_tiktoken(bench):
        script = Path(__file__).with_name("native_tiktoken.py")
        output = bench.output([python, "-B", script, bench.vocab / "o200k_base.tiktoken", *paths])
        peer = [line.split() for line in output.decode().splitlines()]
    else:
        print("\nLeft out native tiktoken: set TIKTOKEN_PYTHON, or install micromamba.")
    rows = []
    for path, (tokens, seconds) in zip(paths, peer):
        megabytes = path.stat().st_size / 1e6
        ours = bench.measure(["toon-count", path]).seconds
        if tokens and bench.output(["toon-count", path]).split()[0].decode() != tokens:
            raise RuntimeError(f"tiktoken counts {path} differently")
        theirs = ["-", "-"]
        if seconds:
            theirs = [f"{megabytes / float(seconds):.1f}", f"{float(seconds) / ours:.1f}"]
        rows.append([path.name, f"{megabytes:.2f}", f"{megabytes / ours:.0f}", *theirs])
    print_table("Counting o200k_base: toon-count's whole process, tiktoken's encoding alone",
                ["input", "MB", "toon-count MB/s", "tiktoken MB/s", "times as fast"], rows)


def start_up(bench: Bench, prose: Path) -> None:
    prompt = bench.work / "prompt.txt"
    prompt.write_bytes(prose.read_bytes()[:4096])
    ours, cat = (bench.measure([name, prompt], runs=201).seconds for name in ("toon-count", "cat"))
    print_table("A 4 KiB prompt, whole process", ["toon-count ms", "cat ms", "times cat"],
                [[f"{ours * 1e3:.2f}", f"{cat * 1e3:.2f}", f"{ours / cat:.1f}"]])


def scaling(bench: Bench, prose: Path) -> None:
    path = bench.work / "long.txt"
    rows = []
    for name, tenth in (("letters", b"a" * 10**6), ("spaces", b" " * 10**6),
                        ("dashes", b"-" * 10**6), ("prose", prose.read_bytes())):
        path.write_bytes(tenth)
        small = bench.measure(["toon-count", path], runs=3)
        path.write_bytes(tenth * 10)
        large = bench.measure(["toon-count", path], runs=3)
        rows.append([name, f"{len(tenth) / 1e5:.0f}", f"{large.seconds:.2f}",
                     f"{large.seconds / small.seconds:.1f}", f"{large.peak_mib:.0f}",
                     f"{large.peak_mib / small.peak_mib:.1f}"])
    print_table("Counting a run of one character, or long prose, against a tenth of it",
                ["input", "MB", "seconds", "times the time", "peak MiB", "times the memory"], rows)


def run(bench: Bench) -> None:
    prose = write_prose(bench, bench.work / "prose.txt", 8 * MIB)
    paths = [prose, write_json(bench.work / "records.jsonl", 8 * MIB)]
    for name, pattern in (("cyrillic", " ?[а-я]+"), ("chinese", "[一-鿿]+")):
        paths.append(write_script(bench, bench.work / f"{name}.txt", 8 * MIB, pattern))
    if bench.inputs:  # joined, or small files would measure only the start-up
        paths.append(bench.work / "given-files.txt")
        paths[-1].write_bytes(b"".join(path.read_bytes() for path in bench.inputs))
    throughput(bench, paths)
    start_up(bench, prose)
    scaling(bench, prose)

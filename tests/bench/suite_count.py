"""toon-count: throughput beside native tiktoken, start-up beside cat, long runs, and memory."""
import base64
import itertools
import json
import os
import random
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from harness import MIB, Bench, print_table

TOKENIZERS = ["o200k_base", "cl100k_base", "claude-3", "claude-4.7"]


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
            sentence = rng.choices(parts, cum_weights=weights, k=rng.randint(3, 15))
            size -= file.write("".join([*sentence, ".\n"]).encode())
    return path


def write_real_texts(bench: Bench) -> list[Path]:
    """Each text once, so that no repetition flatters the cache."""
    if not (bench.shared / "vocab/recorded.jsonl").exists():
        print("\nLeft out the real texts: ../shared is not there.")
        return []
    recorded = [json.loads(line) for line in (bench.shared / "vocab/recorded.jsonl").open()]
    english = [*bench.shared.glob("spec/*.md"), *Path("/usr/share/common-licenses").glob("*-*")]
    texts = {"English": [path.read_text() for path in sorted(english)],
             "code": [r["text"] for r in recorded if r["corpus"] != "udhr"],
             "JSON": [path.read_text() for path in sorted(bench.shared.glob("payloads/*.json"))],
             "many languages": [r["text"] for r in recorded if r["corpus"] == "udhr"]}
    for name, parts in texts.items():
        (bench.work / name).write_text("\n".join(parts))
    return [bench.work / name for name in texts]


def built_tokenizers(bench: Bench) -> list[str]:
    return [name for name in TOKENIZERS
            if subprocess.run([bench.build / "bin/toon-count", "-t", name, os.devnull],
                              capture_output=True).returncode == 0]


def time_counting(bench: Bench, path: Path) -> dict[str, float]:
    """Without the time to start and count nothing, as tiktoken's is without its loading."""
    names = built_tokenizers(bench)
    jobs = {name: (["toon-count", "-t", name], path) for name in names}
    times = bench.take_turns({**jobs, "start": (["toon-count"], Path(os.devnull))}, runs=3)
    return {name: times[name].seconds - times["start"].seconds for name in names}


def time_tiktoken(bench: Bench, python: Path, name: str, path: Path) -> float:
    script = Path(__file__).with_name("native_tiktoken.py")
    tokens, seconds = bench.output([python, "-B", script, bench.vocab / f"{name}.tiktoken", path]).split()
    if bench.output(["toon-count", "-t", name, path]).split()[0] != tokens:
        raise RuntimeError(f"tiktoken counts {path} differently")
    return float(seconds)


def throughput(bench: Bench, paths: Sequence[Path]) -> None:
    if not (python := find_tiktoken(bench)):
        print("\nLeft out native tiktoken: set TIKTOKEN_PYTHON, or install micromamba.")
    rows = []
    for path in paths:
        megabytes, ours = path.stat().st_size / 1e6, time_counting(bench, path)
        row = [path.name, f"{megabytes:.2f}", f"{megabytes / ours['o200k_base']:.0f}"]
        row += [f"{time_tiktoken(bench, python, name, path) / ours[name]:.1f}" if python else "-"
                for name in TOKENIZERS[:2]]
        row += [f"{ours['o200k_base'] / ours[name]:.2f}" if name in ours else "-" for name in TOKENIZERS[2:]]
        rows.append(row)
    print_table("Counting: OpenAI's tokenizers against tiktoken, and Claude's against our o200k_base",
                ["input", "MB", "o200k_base MB/s", *TOKENIZERS], rows)


def start_up(bench: Bench, prose: Path) -> None:
    prompt = bench.work / "prompt.txt"
    prompt.write_bytes(prose.read_bytes()[:4096])
    jobs = {name: (["toon-count", "-t", name], prompt) for name in built_tokenizers(bench)}
    times = bench.take_turns({**jobs, "cat": (["cat"], prompt)}, runs=21)
    print_table("A 4 KiB prompt, whole process, in ms", list(times),
                [[f"{result.seconds * 1e3:.2f}" for result in times.values()]])


def scaling(bench: Bench, prose: Path) -> None:
    path = bench.work / "long.txt"
    rows = []
    texts = {"letters": b"a" * 10**6, "spaces": b" " * 10**6, "dashes": b"-" * 10**6,
             "prose": prose.read_bytes()}
    for tokenizer, (name, tenth) in itertools.product(built_tokenizers(bench)[::2], texts.items()):
        path.write_bytes(tenth)
        small = bench.measure(["toon-count", "-t", tokenizer, path], runs=3)
        path.write_bytes(tenth * 10)
        large = bench.measure(["toon-count", "-t", tokenizer, path], runs=3)
        rows.append([tokenizer, name, f"{len(tenth) / 1e5:.0f}", f"{large.seconds:.2f}",
                     f"{large.seconds / small.seconds:.1f}", f"{large.peak_mib:.0f}"])
    print_table("Counting a run of one character, or long prose, against a tenth of it",
                ["tokenizer", "input", "MB", "seconds", "times the time", "peak MiB"], rows)


def run(bench: Bench) -> None:
    prose = write_prose(bench, bench.work / "generated prose", 8 * MIB)
    paths = [*write_real_texts(bench),
             write_script(bench, bench.work / "invented Cyrillic words", 8 * MIB, " ?[а-я]+")]
    if bench.inputs:  # joined, or small files would measure only the start-up
        paths.append(bench.work / "given files")
        paths[-1].write_bytes(b"".join(path.read_bytes() for path in bench.inputs))
    throughput(bench, paths)
    start_up(bench, paths[0])
    scaling(bench, prose)

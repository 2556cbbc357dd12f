"""toon-count: throughput beside tiktoken and tokenizers, start-up, threads, long runs, and memory."""
import base64
import contextlib
import itertools
import json
import os
import random
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness import MIB, ROOT, Bench, print_table

TOKENIZERS = ["o200k_base", "cl100k_base", "claude-3", "claude-4.7"]


def find_tiktoken(bench: Bench) -> Path | None:
    if given := os.environ.get("TIKTOKEN_PYTHON"):
        return Path(given).absolute()
    python = bench.build / "tiktoken/bin/python"
    if not python.exists() and shutil.which("micromamba"):
        subprocess.run(["micromamba", "create", "-qy", "-p", python.parents[1], "-c", "conda-forge",
                        "tiktoken"], stdout=subprocess.DEVNULL, check=False)
    return python if python.exists() else None


def find_open_models(bench: Bench) -> list[Path]:
    folder = bench.build / "open-models"
    if subprocess.run([ROOT / "tests/open-models.sh", folder], check=False).returncode != 0:
        print("\nLeft out the open models: tests/open-models.sh failed.")
        return []
    return sorted(folder.glob("*.json"))


@contextlib.contextmanager
def on_cores(count: int) -> Iterator[None]:
    """Holds what runs meanwhile to that many, where the system can."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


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


def open_throughput(bench: Bench, models: Sequence[Path], paths: Sequence[Path]) -> None:
    """Ours is the whole process with a warm cache; the reference's loading is left out."""
    script = Path(__file__).with_name("native_huggingface.py")
    rows = []
    for model in models:
        lines = bench.output([model.with_name("reference") / "bin/python", "-B", script, model, *paths]).splitlines()
        row = [model.stem]
        for path, (tokens, seconds) in zip(paths, map(bytes.split, lines), strict=True):
            if bench.output(["toon-count", "-t", model, path]).split()[0] != tokens:
                raise RuntimeError(f"tokenizers counts {path} differently with {model}")
            row.append(f"{float(seconds) / bench.measure(['toon-count', '-t', model, path], runs=11).seconds:.0f}")
        uncached = bench.measure(["env", f"XDG_CACHE_HOME={os.devnull}", "toon-count", "-t", model], runs=3)
        rows.append([*row, f"{uncached.seconds:.2f}", f"{uncached.peak_mib:.0f}"])
    print_table("Counting with a tokenizer.json: times as fast as tokenizers, and the cost of compiling it",
                ["tokenizer", *(path.name for path in paths), "first use, seconds", "peak MiB"], rows)


def threads(bench: Bench, models: Sequence[Path], texts: Sequence[Path]) -> None:
    """The texts are repeated to make 100 MB, as one file and as a tree."""
    if not hasattr(os, "sched_setaffinity") or len(os.sched_getaffinity(0)) < 2:
        print("\nLeft out threads: that needs two cores, and a way to choose them.")
        return
    lines = [line for path in texts for line in path.read_bytes().splitlines(keepends=True)]
    lines *= -(-10**8 // sum(map(len, lines)))
    whole, tree = bench.work / "one file", bench.work / "tree"
    whole.write_bytes(b"".join(lines))
    tree.mkdir()
    for first in range(0, len(lines), 500):
        (tree / str(first)).write_bytes(b"".join(lines[first:first + 500]))
    rows = []
    for tokenizer, path in itertools.product([Path("o200k_base"), *models], [whole, tree]):
        command: list[str | Path] = ["toon-count", "-r", "-t", tokenizer, path]
        outputs, seconds = set(), []
        for cores in [1, 2]:
            with on_cores(cores):
                outputs.add(bench.output(command))
                seconds.append(bench.measure(command).seconds)
        if len(outputs) > 1:
            raise RuntimeError(f"two cores count {path} differently with {tokenizer}")
        rows.append([tokenizer.stem, path.name, f"{seconds[0]:.2f}", f"{seconds[0] / seconds[1]:.2f}"])
    print_table("Counting 100 MB on two cores", ["tokenizer", "input", "seconds on one", "times as fast on two"], rows)


def start_up(bench: Bench, models: Sequence[Path], prose: Path) -> None:
    prompt = bench.work / "prompt.txt"
    prompt.write_bytes(prose.read_bytes()[:4096])
    jobs = {name: (["toon-count", "-t", name], prompt) for name in built_tokenizers(bench)}
    jobs.update({model.stem: (["toon-count", "-t", str(model)], prompt) for model in models})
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
    real = write_real_texts(bench)
    paths = [*real, write_script(bench, bench.work / "invented Cyrillic words", 8 * MIB, " ?[а-я]+")]
    if bench.inputs:  # joined, or small files would measure only the start-up
        paths.append(bench.work / "given files")
        paths[-1].write_bytes(b"".join(path.read_bytes() for path in bench.inputs))
    models = find_open_models(bench)
    with on_cores(1):
        throughput(bench, paths)
        open_throughput(bench, models, real or [prose])
        start_up(bench, models, paths[0])
        scaling(bench, prose)
    threads(bench, models, real or [prose])

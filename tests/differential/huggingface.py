"""usage: huggingface.py BIN FILE...

Compares toon-count with Hugging Face's tokenizers: for each tokenizer.json, for other models' steps
over made-up vocabularies, and for the cases that `make test` holds. Then checks that toon-pack and
toon-fit keep their budgets. SEED gives other texts, and SHARED a folder of real ones.
"""
import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from awkward_texts import awkward_texts, every_character
from tokenizers import Tokenizer

BIN = Path(sys.argv[1]).absolute()
SHARED = Path(os.environ.get("SHARED", "../shared")).absolute()
TINY = Path(__file__).parents[1] / "data/tokenizers"
RNG = random.Random(int(os.environ.get("SEED", "1")))
Json = dict[str, Any]


def run(command: str, *arguments: object, stdin: bytes = b"") -> str:
    result = subprocess.run([BIN / command, *map(str, arguments)], input=stdin, capture_output=True)
    if result.returncode != 0:
        raise RuntimeError(result.stderr.decode())
    return result.stdout.decode()


def reference_count(reference: Tokenizer, text: str) -> int:
    return len(reference.encode_batch_fast([text], add_special_tokens=False)[0])


def differences(name: str, file: Path, texts: list[str], work: Path) -> int:
    reference = Tokenizer.from_file(str(file))
    paths = [work / str(i) for i in range(len(texts))]
    for path, text in zip(paths, texts):
        path.write_bytes(text.encode())
    listing = run("toon-count", "--json", "-t", file, "--files0-from", "-", stdin=b"\0".join(map(bytes, paths)))
    counts = [(entry["tokens"], reference_count(reference, text), text)
              for entry, text in zip(json.loads(listing)["files"], texts, strict=True)]
    wrong = sorted((count for count in counts if count[0] != count[1]), key=lambda count: len(count[2]))
    for ours, expected, text in wrong[:3]:
        print(f"{name}: {ours} tokens, not {expected}, in {text[:200]!a}", file=sys.stderr)
    print(f"{name}: {len(texts)} texts, {len(wrong)} differences", flush=True)
    return len(wrong)


def seeded_texts(description: Json, count: int) -> list[str]:
    """The last is long enough to be read in parts."""
    added = [token["content"] for token in description["added_tokens"]]
    texts = awkward_texts(RNG, count, added[:20] + added[-20:] + [t for t in added if len(t) < 9])
    return [*texts, "".join(texts)]


def real_texts() -> list[str]:
    recorded = SHARED / "vocab/recorded.jsonl"
    lines = recorded.read_bytes().splitlines() if recorded.exists() else []
    payloads = sorted(SHARED.glob("payloads/*.json"))
    return [*(json.loads(line)["text"] for line in lines), *(path.read_bytes().decode() for path in payloads),
            *(run("toon-pack", path) for path in payloads)]


def overruns(file: Path) -> int:
    reference = Tokenizer.from_file(str(file))
    jobs = [("toon-fit", path) for path in sorted([*SHARED.glob("payloads/*.json"), *SHARED.glob("outputs/*/*.gz")])]
    jobs += [("toon-pack", SHARED / f"data/{name}.json") for name in ["cars", "gapminder", "movies", "penguins"]]
    checked = failed = 0
    for command, path in (job for job in jobs if job[1].exists()):
        text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        for budget in [300, 1000, 4000]:
            tokens = reference_count(reference, run(command, "-t", file, "--max-tokens", budget, stdin=text))
            checked += 1
            if not 0 < tokens <= budget:
                failed += 1
                print(f"{file.name}: {command} wrote {tokens} of {budget} tokens for {path}", file=sys.stderr)
    print(f"{file.name}: {checked} budgets, {failed} not kept", flush=True)
    return failed


def with_random_merges(description: Json) -> Json:
    """Merges of neighbours in real tokens, partly out of order, so that some tokens are never made."""
    model = description["model"]
    texts = awkward_texts(RNG, 60, [])
    for _ in range(6):
        reference = Tokenizer.from_str(json.dumps(description))
        rows = [row for row in (reference.encode(text).tokens for text in texts) if len(row) > 1]
        for row in RNG.choices(rows, k=150):
            at = RNG.randrange(len(row) - 1)
            pair = row[at:at + 2]
            if all(side in model["vocab"] and not side.startswith("<0x") for side in pair):
                model["vocab"].setdefault("".join(pair), len(model["vocab"]) + 1000)
                place = RNG.choice([len(model["merges"]), RNG.randint(0, len(model["merges"]))])
                model["merges"].insert(place, pair)
    return description


def tiny_cases() -> Iterator[tuple[Json, Json]]:
    for case in json.loads(subprocess.check_output(["jq", "-n", "-L", TINY, 'include "cases"; [counted]'])):
        yield case, case["file"]


def main(work: Path) -> int:
    os.environ["XDG_CACHE_HOME"] = str(work / "cache")
    failures = 0
    for case, description in tiny_cases():
        reference = Tokenizer.from_str(json.dumps(description))
        for text, tokens in case["counts"].items():
            if (expected := reference_count(reference, text)) != tokens:
                print(f"{case['name']}: the case of {text!a} should say {expected}", file=sys.stderr)
                failures += 1
        file = work / "made-up.json"
        file.write_text(json.dumps(with_random_merges(description)))
        failures += differences(case["name"], file, seeded_texts(description, 1000), work)
    texts = [*real_texts(), *every_character()]
    for file in map(Path, sys.argv[2:]):
        failures += differences(file.name, file, texts + seeded_texts(json.loads(file.read_bytes()), 5000), work)
        failures += overruns(file)
    return failures


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(folder)) > 0)

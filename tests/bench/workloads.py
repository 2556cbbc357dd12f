"""Seeded inputs of the four kinds that users convert."""
import json
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import MIB

WORDS = """the a of cache index query timeout retry worker queue token parser stream buffer header
request socket thread lock commit branch release naïve café 東京 should never always because""".split()


def words(rng: random.Random, count: int) -> str:
    return " ".join(rng.choices(WORDS, k=count))


def table(rng: random.Random) -> Any:
    return {
        "id": rng.randrange(10**9),
        "Job Title": words(rng, rng.randint(1, 5)),
        "started": f"20{rng.randint(10, 26)}-{rng.randint(10, 12)}-{rng.randint(10, 28)}",
        "duration_ms": rng.choice([None, rng.randrange(10**5)]),
        "success": rng.random() < 0.9,
        "region": rng.choice(["eu-west", "us-east", "ap-south"]),
        "error_rate": round(rng.random(), 3),
        "owner": rng.choice([None, words(rng, 2)]),
    }


def nested(rng: random.Random) -> Any:
    place = {"type": "Point", "coordinates": [round(rng.uniform(-90, 90), 4) for _ in range(3)]}
    link = f"https://example.org/jobs/{rng.randrange(10**9)}"
    return {"type": "Feature", "properties": {**table(rng), "url": link}, "geometry": place}


def numbers(rng: random.Random) -> Any:
    ring = [[rng.uniform(-180, 180), rng.uniform(-90, 90)] for _ in range(rng.randint(5, 500))]
    return {"type": "Polygon", "coordinates": [ring]}


def text(rng: random.Random) -> Any:
    lines = (words(rng, rng.randint(3, 20)) + rng.choice([".", ":", ', "so"']) for _ in range(10))
    return {"path": f"docs/{rng.randrange(10**4)}.md", "content": "\n".join(lines), "score": 0.5}


KINDS: list[Callable[[random.Random], Any]] = [table, nested, numbers, text]


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def write_workload(path: Path, record: Callable[[random.Random], Any], mib: int) -> Path:
    """An array of about `mib` MiB: 2 MiB of distinct records, over and over."""
    rng = random.Random(1)
    records, size = [], 0
    while size < 2 * MIB:
        records.append(compact(record(rng)).encode())
        size += len(records[-1]) + 1
    block = b",".join(records)
    with path.open("wb") as file:
        for i in range(mib // 2):
            file.write((b"," if i else b"[") + block)
        file.write(b"]")
    return path

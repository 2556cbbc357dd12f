"""The store against jq's time to read it, and what fact-extract.sh adds to the model's time."""
import itertools
import json
import random
import re
import shlex
import sqlite3
import string
import subprocess
import uuid
from pathlib import Path

from harness import MIB, Bench, print_table

ENTRIES = 100_000
DATA = Path(__file__).resolve().parent.parent / "data"
RECALL = DATA / "recall"

# Each run must store a new fact, so the model's process id replaces the @.
TOON = "facts[1|]{title|summary|source|tags|relevance_score}:\n  Fact @|Set timeouts.|review|http|0.9"
JSON = json.dumps([{"title": "Fact @", "summary": "Set timeouts.", "relevance_score": 0.9}])
APPEND = """printf '{"title":"New %s","summary":"Set timeouts.","relevance_score":1}' $$ | fact-store big"""


def write_store(path: Path) -> list[str]:
    """Words follow Zipf's law. Returns them, the commonest first."""
    chance = random.Random(1)
    words = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(2, 9))) for _ in range(20_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def some(count: int) -> list[str]:
        return chance.choices(words, cum_weights=weights, k=count)

    path.parent.mkdir()
    with path.open("w") as file:
        for _ in range(ENTRIES):
            entry = {
                "title": " ".join(some(4)).capitalize(),
                "summary": " ".join(" ".join(some(12)).capitalize() + "." for _ in range(2)),
                "source": "review",
                "tags": some(3),
                "relevance_score": chance.randint(60, 100) / 100,
                "id": str(uuid.UUID(int=chance.getrandbits(128), version=4)),
                "found_date": "2026-03-01T10:00:00+00:00",
                "auto_extracted": True,
            }
            print(json.dumps(entry, separators=(",", ":")), file=file)
    return words


def measure_store(bench: Bench) -> None:
    entries = bench.work / "big/entries.jsonl"
    words = write_store(entries)
    search = ["knowledge-search", "-p", "big"]
    with entries.open() as file:
        prompt = json.loads(file.readline())["summary"]
    jobs = {
        "jq empty": ["jq", "empty", str(entries)],
        "search, rare words": [*search, *words[5000:5003]],
        "search, the commonest words": [*search, *words[:3]],
        "search, for a prompt": [*search, "--prompt", prompt],
        "append one fact": ["sh", "-c", APPEND],
    }
    results = {name: bench.measure(command) for name, command in jobs.items()}
    peer = results["jq empty"].seconds
    print_table(
        f"A store of {ENTRIES:,} entries, {entries.stat().st_size / MIB:.0f} MiB",
        ["job", "ms", "of jq's time", "peak MiB"],
        (
            [name, f"{result.seconds * 1000:.0f}", f"{result.seconds / peer:.2f}", f"{result.peak_mib:.0f}"]
            for name, result in results.items()
        ),
    )


def measure_recall(bench: Bench) -> None:
    entries = [json.loads(line) for line in (RECALL / "entries.jsonl").read_text().splitlines()]
    queries = [line.split("\t") for line in (RECALL / "queries.tsv").read_text().splitlines()]
    peer = sqlite3.connect(":memory:")
    peer.execute("create virtual table facts using fts5(title, summary, tags, tokenize=porter)")
    peer.executemany("insert into facts values (?, ?, ?)",
                     [(e["title"], e["summary"], " ".join(e["tags"])) for e in entries])

    def theirs(query: str) -> list[str]:
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
        found = peer.execute("select title from facts(?) order by rank limit 3", [words])
        return [title for title, in found]

    def ours(query: str) -> list[str]:
        command = ["knowledge-search", "-n", "3", "-p", str(RECALL), query]
        done = subprocess.run(command, capture_output=True, env=bench.environment())
        return [entry["title"] for entry in json.loads(done.stdout or "[]")]

    groups = [[q for q in queries if q[0].isascii() == english] for english in (True, False)]
    print_table(
        "Queries in other words that find their fact in the top three",
        ["search", f"of {len(groups[0])} in English", f"of {len(groups[1])} in Chinese or Japanese"],
        ([name, *(str(sum(title in search(query) for query, title in group)) for group in groups)]
         for name, search in (("knowledge-search", ours), ("SQLite FTS5, Porter", theirs))),
    )


def measure_hook(bench: Bench) -> None:
    """Precision is the share of given facts that are labelled; recall, of prompts that get one."""
    rows: list[list[str]] = []
    for options, name in itertools.product((["--prompt"], ["--min-match", "0.1"]), ("tuning", "held-out")):
        given = right = answerable = answered = 0
        for line in (DATA / f"prompts/{name}.tsv").read_text().splitlines():
            prompt, _, labels = line.partition("\t")
            command = ["knowledge-search", "-p", str(DATA / "prompts"), *options, "--", prompt]
            done = subprocess.run(command, capture_output=True, env=bench.environment())
            found = [entry["title"] in labels.split(";") for entry in json.loads(done.stdout or "[]")]
            given, right = given + len(found), right + sum(found)
            answerable, answered = answerable + bool(labels), answered + any(found)
        rows.append([" ".join(options), name, f"{right} of {given}", f"{answered} of {answerable}"])
    print_table("The prompt hook", ["search", "prompts", "precision", "recall"], rows)


def measure_redaction(bench: Bench) -> None:
    """On the modules at the top of Python's own library."""
    source = bench.work / "source.txt"
    source.write_bytes(b"".join(path.read_bytes() for path in sorted(Path(json.__file__).parent.parent.glob("*.py"))))
    lines = source.read_bytes().splitlines()
    clean = subprocess.run(["fact-store", "--redact"], input=source.read_bytes(), capture_output=True,
                           env=bench.environment(), check=True).stdout.splitlines()
    changed = sum(b"[redacted]" in line for line in clean)
    ours = bench.measure(["sh", "-c", "fact-store --redact <source.txt 2>/dev/null"]).seconds
    peer = bench.measure(["sed", "-E", "s/(password|secret|token|key)=[^ ]*/-/Ig", "source.txt"]).seconds
    print_table(f"Redacting {len(lines):,} lines of Python", ["lines changed", "ms", "of the time of one sed rule"],
                [[str(changed), f"{ours * 1000:.0f}", f"{ours / peer:.2f}"]])


def envelope(reply: str) -> str:
    return json.dumps({"type": "result", "is_error": False, "stop_reason": "end_turn", "result": reply})


def measure_script(bench: Bench) -> None:
    replies = {
        "TOON": TOON,
        "TOON in claude's envelope": envelope(TOON),
        "JSON in claude's envelope (the fallback)": envelope(JSON),
    }
    rows: list[list[str]] = []
    for name, reply in replies.items():
        model = "printf %s " + "$$".join(map(shlex.quote, reply.split("@")))
        script = ["fact-extract.sh", "--strict", "word " * 1000, "review", "bench", "small"]
        whole = bench.measure(["env", f"FACT_MODEL_CMD={model}", *script], runs=11).seconds
        alone = bench.measure(["bash", "-c", model], runs=11).seconds
        rows.append([name, f"{(whole - alone) * 1000:.0f}"])
    print_table("What fact-extract.sh adds to the model's time", ["reply", "ms"], rows)


def run(bench: Bench) -> None:
    measure_store(bench)
    measure_recall(bench)
    measure_hook(bench)
    measure_redaction(bench)
    measure_script(bench)

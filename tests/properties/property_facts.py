"""A fact that is written as the prompt says is stored unchanged, in each of the three formats."""
import json
import os
import subprocess
import tempfile
from pathlib import Path
from random import Random

from commands import Violation

ROUNDS = 25
FEWEST_ROUNDS = 3
PIECES = ["word", "Two words.", "a|b", " | ", "||", "\\", "\\|", 'say "hi"', '"', "C:\\temp\\new", "\n",
          "Step:\nNext", "k: v", "x[2]{a,b}:", "# ", "- ", "1. ", "* ", "> ", "```", "`c`", "**b**",
          "<think>", "</think>", "[1]", "{", "(", ",", "0.9", "true", "null.", "review", "日本、語", "🙂",
          "é", "https://h/p?a=b", "%s", "$(x)", "'"]
TAGS = ["a", "c++", "two words", "2038", "true", "日本", "a|b", "x:y", "#1", "a\\b"]


def text(rng: Random, one_line: bool) -> str:
    pieces = [piece for piece in PIECES if not (one_line and "\n" in piece)]
    return rng.choice(["", " "]).join(rng.choices(pieces, k=rng.randint(1, 4))).strip() or "word"


def cells(fact):
    return [fact["title"], fact["summary"], fact["source"], ",".join(fact["tags"]),
            str(fact["relevance_score"])]


def toon_cell(cell: str) -> str:
    needs_quotes = any(mark in cell for mark in '|"\\\n') or cell.startswith(("-", "#"))
    return json.dumps(cell, ensure_ascii=False) if needs_quotes else cell


def as_toon(facts) -> str:
    rows = ["  " + "|".join(map(toon_cell, cells(fact))) + "\n" for fact in facts]
    return f"facts[{len(facts)}|]{{title|summary|source|tags|relevance_score}}:\n" + "".join(rows)


def as_table(facts) -> str:
    rows = [" | ".join(cell.replace("|", "\\|") for cell in cells(fact)) + "\n" for fact in facts]
    return "# extracted_facts\ntitle | summary | source | tags | relevance_score\n" + "".join(rows)


WRITERS = {"toon": as_toon, "table": as_table, "json": json.dumps}


def check_format(rng: Random, name: str, folder: Path) -> int:
    facts = [{"title": text(rng, name == "table"),
              "summary": f"{text(rng, name == 'table')} n{number} {text(rng, name == 'table')}",
              "source": "review", "tags": rng.sample(TAGS, rng.randint(0, 3)),
              "relevance_score": rng.choice([0.6, 0.85, 1])} for number in range(rng.choice([1, 2, 12]))]
    reply = WRITERS[name](facts)
    (folder / "reply").write_text(reply)
    settings = {"FACT_FORMAT": name, "FACT_MODEL_CMD": "cat reply", "FACT_LOG_DIR": str(folder / "log")}
    done = subprocess.run(["fact-extract.sh", "text", "review", "test", "kb"], cwd=folder, text=True,
                          env={**os.environ, **settings}, capture_output=True, stdin=subprocess.DEVNULL)
    stored = [{key: fact[key] for key in facts[0]} for fact in json.loads(done.stdout)]
    if stored != facts:
        lost = next(fact for fact in facts if fact not in stored)
        raise Violation(f"not stored as it was: {lost}\n{reply}\n{done.stderr}")
    return len(facts)


def check(rng: Random, rounds: int) -> str:
    count = 0
    for name in list(WRITERS) * rounds:
        with tempfile.TemporaryDirectory() as folder:
            count += check_format(rng, name, Path(folder))
    return f"{count} facts were stored unchanged"

"""Random JSON documents that hold an array, in every shape that TOON writes differently."""
from decimal import Decimal
from random import Random
from typing import Any

DELIMITERS = ["comma", "tab", "pipe"]
PLAIN_KEYS = ["id", "name", "qty", "tags", "rows", "items", "at", "url", "unit_price", "a.b"]
AWKWARD_KEYS = ["first name", "a:b", "x,y", "p|q", "7", "", "größe", "#n", "- k", "k[2]", 'q"']
# At the root and outside a fence, a field with such a key cannot be told from a remark.
REMARK_KEYS = ["Note", "Summary", "Output"]
WORDS = ["Ada", "Bo", "north", "two words", "It ends here.", "naïve", "東京", "🙂 ok"]
AWKWARD_STRINGS = [
    "", " padded ", "007", "1.10", "true", "null", "-", "- item", "# title", "a,b", "a, b", "a|b",
    "tab\there", "two\nlines", 'say "hi"', "it's", "C:\\temp\\new", "key: value", "[1]", "{}",
    "users[2]{id,name}:", "https://example.org/a?b=1", "> quoted", "**bold**", "...", "// c",
    "```toon", "use ``` here", "<think>", "strip </think> first", "[/THINK]", "|---|---|"]
NUMBERS = [0, 1, -7, 42, 1200, 12345678901234567890, Decimal("0.85"), Decimal("-12.125")]


def scalar(rng: Random) -> Any:
    kinds: list[list[Any]] = [WORDS, AWKWARD_STRINGS, NUMBERS, [True, False, None]]
    return rng.choice(rng.choices(kinds, [3, 3, 3, 1])[0])


def keys(rng: Random, count: int, remarks: bool = True) -> list[str]:
    pool = PLAIN_KEYS
    if rng.random() < 0.3:
        pool = pool + AWKWARD_KEYS + (REMARK_KEYS if remarks else [])
    return rng.sample(pool, count)


def table(rng: Random) -> list[Any]:
    columns = keys(rng, rng.randint(1, 3))
    group = keys(rng, 2) if rng.random() < 0.15 else []
    rows = [{key: scalar(rng) for key in columns} for _ in range(rng.randint(2, 4))]
    if group:
        for row in rows:
            row[columns[-1]] = {key: scalar(rng) for key in group}
    return rows


def records(rng: Random, depth: int) -> list[Any]:
    """Objects that begin alike, as the items of a list usually do."""
    names = keys(rng, 3)
    return [{key: value(rng, depth - 1) for key in names[:rng.randint(2, 3)]}
            for _ in range(rng.randint(2, 3))]


def array(rng: Random, depth: int) -> list[Any]:
    """At least two elements, since `[1]: text` at the root is also a footnote."""
    shape = rng.choice(["table", "table", "inline", "records", "mixed"] if depth > 0
                       else ["table", "inline"])
    if shape == "table":
        return table(rng)
    if shape == "records":
        return records(rng, depth)
    return [scalar(rng) if shape == "inline" else value(rng, depth - 1)
            for _ in range(rng.randint(2, 4))]


def value(rng: Random, depth: int) -> Any:
    roll = rng.random()
    if roll < 0.55 or depth < 0:
        return scalar(rng)
    if roll < 0.6:
        return rng.choice([[], {}, [scalar(rng)]])
    if roll < 0.65:
        return dict(zip(keys(rng, 4), table(rng)))
    if roll < 0.8:
        return array(rng, depth)
    return {key: value(rng, depth - 1) for key in keys(rng, rng.randint(1, 3))}


def document(rng: Random, depth: int, fenced: bool) -> Any:
    held: Any = array(rng, depth)
    if rng.random() < 0.15:
        return held
    if rng.random() < 0.2:
        held = {key: held if place == 0 else scalar(rng) for place, key in enumerate(keys(rng, 2))}
    names = keys(rng, rng.randint(1, 4), remarks=fenced)
    holder = rng.choice(names)
    return {key: held if key == holder else value(rng, depth - 1) for key in names}

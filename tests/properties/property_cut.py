"""A reply cut at any byte is refused, or gives no value that differs from the whole reply's."""
import re
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import cycle, islice
from random import Random
from typing import Any

from commands import Violation, encode, read_reply
from documents import DELIMITERS, WORDS, document
from exact_json import dump, same
from markdown_table import markdown_table
from surroundings import closing, ends_in_text, fence, lead, reasoning
from traceless import TABLE_HEADER, leaves_no_trace

ROUNDS = 15
FEWEST_ROUNDS = 6
# Every byte costs a run, and many short documents show more shapes than a few long ones.
LONGEST_JSON = 240
MARKDOWN_COLUMNS: dict[str, tuple[str, list[Any]]] = {
    "name": ("string", WORDS + ["007", "a | b", "ls |"]),
    "city": ("string", WORDS),
    "qty": ("integer", [7, 42, 1200]),
    "score": ("number", [Decimal("0.85"), Decimal("12.125")])}


@dataclass
class Answer:
    language: str
    value: Any
    text: bytes
    options: list[str] = field(default_factory=list)
    schema: Any = None
    toon_lines: list[bytes] = field(default_factory=list)
    uncounted: int | None = None


def short_document(rng: Random, fenced: bool) -> Any:
    while len(dump(value := document(rng, 1, fenced))) > LONGEST_JSON:
        pass
    return value


def toon_answer(rng: Random, fenced: bool) -> Answer:
    value = short_document(rng, fenced)
    lines = encode(value, rng.choice(DELIMITERS)).encode().splitlines(keepends=True)
    headers = [at for at, line in enumerate(lines)
               if TABLE_HEADER.fullmatch(line) and re.match(rb"\w+\[\d+[^:]", line)]
    uncounted = rng.choice(headers) if headers and rng.random() < 0.3 else None
    text = b"".join(re.sub(rb"\[\d+", b"[N", line, count=1) if at == uncounted else line
                    for at, line in enumerate(lines))
    return Answer("toon", value, text, toon_lines=lines, uncounted=uncounted)


def json_answer(rng: Random, fenced: bool) -> Answer:
    value = short_document(rng, fenced)
    return Answer("json", value, f"{dump(value, rng.choice([None, ' ']))}\n".encode(), ["--json"])


def markdown_answer(rng: Random, _fenced: bool) -> Answer:
    columns = rng.sample(list(MARKDOWN_COLUMNS), rng.randint(2, 3))
    rows = [{name: rng.choice(MARKDOWN_COLUMNS[name][1]) for name in columns} for _ in range(3)]
    # With optional columns, the schema alone does not reject a row that lost its last cells.
    row = {"type": "object", "required": columns[:rng.randint(1, len(columns))],
           "properties": {name: {"type": MARKDOWN_COLUMNS[name][0]} for name in columns}}
    schema = {"type": "object", "required": ["rows"],
              "properties": {"rows": {"type": "array", "items": row}}}
    return Answer("markdown", {"rows": rows}, markdown_table(rows).encode(), schema=schema)


FORMS = [(toon_answer, True), (toon_answer, False), (json_answer, False), (markdown_answer, False),
         (toon_answer, True), (toon_answer, False), (json_answer, True), (toon_answer, False),
         (markdown_answer, True)]


def is_beginning(part: Any, whole: Any) -> bool:
    """Arrays may lack later elements, and the objects outside arrays later fields."""
    if isinstance(part, list) and isinstance(whole, list):
        return same(part, whole[:len(part)])
    if isinstance(part, dict) and isinstance(whole, dict):
        expected = list(whole)[:len(part)]
        return set(part) == set(expected) and all(
            is_beginning(part[key], whole[key]) for key in part)
    return same(part, whole)


def check_every_cut(rng: Random, answer: Answer, fenced: bool, tally: Counter[str]) -> None:
    before = rng.choice(["", "", lead(rng), lead(rng), reasoning(rng, opened=True) + "\n"])
    opening, marks = fence(rng, answer.language) if fenced else ("", "")
    closed = fenced or answer.language != "toon" or not ends_in_text(answer.value, answer.text.decode())
    after = ("\n" if fenced else "") + rng.choice(["", closing(rng) if closed else ""])
    reply = (before + opening).encode() + answer.text + (marks + after).encode()
    start = len((before + opening).encode())
    end = start + len(answer.text)
    evident = range(start, end + len(marks) if fenced else
                    end - 1 if answer.language == "json" else start)

    read_reply(reply, answer.options, answer.schema).must_give(answer.value)
    for size in range(len(reply)):
        reading = read_reply(reply[:size], [*answer.options, "--partial"], answer.schema)
        if reading.refused:
            tally["refused"] += 1
            continue
        if is_beginning(reading.value, answer.value):
            tally["whole" if same(reading.value, answer.value) else "partial"] += 1
        elif answer.language == "toon" and size > start and leaves_no_trace(
                answer.toon_lines, reply[start:size], fenced, answer.uncounted):
            tally["traceless"] += 1
        else:
            raise reading.violation(f"expected a beginning of {dump(answer.value)}")
        if size in evident:
            demanding = read_reply(reply[:size], answer.options, answer.schema)
            if not demanding.refused:
                raise demanding.violation("expected a reply that was cut to be refused")


def check(rng: Random, rounds: int) -> str:
    tally: Counter[str] = Counter()
    for make_answer, fenced in islice(cycle(FORMS), rounds):
        check_every_cut(rng, make_answer(rng, fenced), fenced, tally)
    summary = f"cuts of {rounds} replies: {dict(tally)}"
    if tally["partial"] < 0.05 * tally.total():
        raise Violation(f"too few cuts gave a part of the value; {summary}")
    return summary

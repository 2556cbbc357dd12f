"""Any text, unquoted in any text field, is in the result whole, or else the reply is refused."""
from collections import Counter
from random import Random
from typing import Any

from commands import Violation, read_reply
from surroundings import fence, lead

ROUNDS = 1500
FEWEST_ROUNDS = 200
SLOT = "\0"
TEXT = {"type": "string"}
INTEGER = {"type": "integer"}

# Each line gets a number of its own in place of @, so that none can stand in for another.
OPENINGS = ["Run the migration @.", "Run this @:", "Yes@", "It has two parts, and @ steps", "# Plan @",
            "Step @: stop it.", '"Stop @," she said.', "- first @", "**Bold @**", "1. First @"]
LINES = OPENINGS + [
    "Warning: this deletes table @.", "Note: see @", "Important: @", "timeout: @", "## Heading @",
    "#general@: all staff", "#hash@", "  indented @", "    x = @", "and so on @", "* star @",
    "> quoted @", "https://example.org/@", "[@]: https://example.org", "one, two, @", "---",
    "Let me know if @ helps!", "Here is the list @:", "| a | @ |", '{"id": @}', "[@, 2]", "<b>@</b>",
    "<div>", "</div>", "<think>", "```", "~~~", "ids[2]: 1,@", "東京 @。", "@", "At 10:3@ sharp.",
    "```sh\nmake @\n```", "```\nmake @\n```", "```yaml\nkey: @\n# c\n```", '```json\n{"a": @}\n```',
    "```python\nif x:\n    y = @  # c\n```", "rows[1]{a,b}:\n  1,@"]


def record(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties}


def rows(**properties: Any) -> dict[str, Any]:
    return {"type": "array", "items": record(**properties) | {"required": list(properties)}}


# A schema, a reply with slots, and the value for the texts in them.
FORMS: list[tuple[Any, str, Any]] = [
    (record(why=TEXT, answer=TEXT), "why: \0\nanswer: \0\n", lambda a, b: {"why": a, "answer": b}),
    (record(why=TEXT, size=INTEGER, answer=TEXT), "why: \0\nsize: 3\nanswer: \0\n",
     lambda a, b: {"why": a, "size": 3, "answer": b}),
    (record(head=record(why=TEXT), tail=record(size=INTEGER, why=TEXT)),
     "head:\n  why: \0\ntail:\n  size: 3\n  why: \0\n",
     lambda a, b: {"head": {"why": a}, "tail": {"size": 3, "why": b}}),
    (record(rooms={"type": "object", "additionalProperties": TEXT}), "rooms:\n  a: \0\n  b: \0\n",
     lambda a, b: {"rooms": {"a": a, "b": b}}),
    (rows(size=INTEGER, why=TEXT), "items[2|]{size|why}:\n  1|\0\n  2|\0\n",
     lambda a, b: [{"size": 1, "why": a}, {"size": 2, "why": b}]),
    (rows(why=TEXT, size=INTEGER), "items[2|]{why|size}:\n  \0|1\n  \0|2\n",
     lambda a, b: [{"why": a, "size": 1}, {"why": b, "size": 2}]),
    (record(why=TEXT, items=rows(name=TEXT, why=TEXT, size=INTEGER)),
     "why: \0\nitems[1|]{name|why|size}:\n  Ada|\0|1\n",
     lambda a, b: {"why": a, "items": [{"name": "Ada", "why": b, "size": 1}]}),
    (record(items=rows(name=TEXT, why=TEXT)),
     "items[2]:\n  - name: \0\n    why: none\n  - name: Bo\n    why: \0\n",
     lambda a, b: {"items": [{"name": a, "why": "none"}, {"name": "Bo", "why": b}]}),
    (record(steps={"type": "array", "items": TEXT}), "steps[2]:\n  - \0\n  - \0\n",
     lambda a, b: {"steps": [a, b]}),
    (record(steps={"type": "array", "items": TEXT}), "steps[2|]: \0|\0\n", lambda a, b: {"steps": [a, b]})]


def any_text(rng: Random) -> str:
    lines = [rng.choice(OPENINGS), *rng.choices(LINES, k=rng.choice([0, 1, 1, 2, 3, 5]))]
    return "".join(rng.choice(["\n", "\n\n"]) * (place > 0) + line.replace("@", str(place + 70))
                   for place, line in enumerate(lines))


def words(value: Any) -> Any:
    """A row over several lines is joined with spaces."""
    if isinstance(value, dict):
        return {key: words(member) for key, member in value.items()}
    if isinstance(value, list):
        return [words(item) for item in value]
    return " ".join(value.split()) if isinstance(value, str) else value


def check(rng: Random, rounds: int) -> str:
    tally: Counter[str] = Counter()
    for _ in range(rounds):
        schema, reply, make_value = rng.choice(FORMS)
        text = any_text(rng)
        texts = rng.sample([text, "Plain words."], 2)
        for part in texts:
            reply = reply.replace(SLOT, part, 1)
        if rng.random() < 0.4:
            opening, marks = fence(rng, "toon")
            reply = f"{opening}{reply}{marks}\n"
        if rng.random() < 0.3:
            reply = lead(rng) + reply
        if "properties" in schema and rng.random() < 0.6:
            schema = schema | {"required": list(schema["properties"])}
        reading = read_reply(reply.encode(), [], schema)
        if not reading.refused and words(reading.value) != words(make_value(*texts)):
            raise reading.violation(f"expected a refusal, or all of {text!r}")
        tally["refused" if reading.refused else "joined" if "\n" in text else "read"] += 1
    summary = f"{rounds} replies: {dict(tally)}"
    if min(tally["joined"], tally["read"]) < 0.01 * rounds:
        raise Violation(f"too few were joined or read; {summary}")
    return summary

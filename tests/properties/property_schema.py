"""Every result of --schema passes an independent validator, and a right value reads as itself."""
from collections import Counter
from random import Random
from typing import Any

from jsonschema import Draft202012Validator

from commands import Reading, Violation, encode, read_reply
from damage import damaged
from documents import DELIMITERS
from exact_json import dump
from markdown_table import markdown_table
from schemas import SchemaMaker
from surroundings import fence, lead

ROUNDS = 240
FEWEST_ROUNDS = 30
DAMAGED_PER_SCHEMA = 4
LANGUAGES = ["toon", "json", "markdown"]


def write(rng: Random, value: Any, language: str) -> str:
    if language == "toon":
        return encode(value, rng.choice(DELIMITERS))
    if language == "json":
        return dump(value, rng.choice([None, "  "])) + "\n"
    rows = next(iter(value.values()), []) if isinstance(value, dict) else value
    rows = rows if isinstance(rows, list) else [rows]
    return markdown_table([row if isinstance(row, dict) else {"value": row} for row in rows])


def read(rng: Random, value: Any, language: str, schema: Any) -> Reading:
    reply = write(rng, value, language)
    # One bare line of TOON cannot be told from an error message.
    if rng.random() < 0.5 or (language == "toon" and reply.count("\n") < 2):
        opening, marks = fence(rng, language)
        reply = f"{lead(rng)}{opening}{reply}{marks}\n"
    return read_reply(reply.encode(), ["--partial"], schema)


def check(rng: Random, rounds: int) -> str:
    invalid: Counter[str] = Counter()
    salvaged: Counter[str] = Counter()
    for turn in range(rounds):
        language = LANGUAGES[turn % len(LANGUAGES)]
        schema, make_value = SchemaMaker(rng, plain=language == "markdown").root()
        validator = Draft202012Validator(schema)
        value = make_value()
        validator.validate(value)
        read(rng, value, language, schema).must_give(value)
        for _ in range(DAMAGED_PER_SCHEMA):
            wrong = damaged(rng, make_value())
            reading = read(rng, wrong, language, schema)
            if not reading.refused:
                for error in validator.iter_errors(reading.value):
                    raise reading.violation(f"the schema rejects the result: {error.message}")
            if not validator.is_valid(wrong):
                invalid[language] += 1
                salvaged[language] += not reading.refused
    summary = f"{rounds} schemas; invalid replies: {dict(invalid)}; read: {dict(salvaged)}"
    # A reader that refused every invalid reply would give the validator nothing to judge.
    if salvaged.total() <= 0.1 * invalid.total():
        raise Violation(f"too few invalid replies gave a result; {summary}")
    return summary

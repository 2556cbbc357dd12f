"""validate TEXT: checks a fact table, or that the lines of an entries.jsonl survive becoming one."""
from __future__ import annotations

import json
import os
import sys
import warnings
from typing import Any

from ._entries import as_fact
from ._errors import ToonError, ToonWarning
from ._facts import FACT_SCHEMA, TOONConverter, read_table, write_table


def _survives(field: str, given: Any, back: Any) -> bool:
    """fact-table(5) trims text, splits tags that are one string, and names an absent source."""
    if given is None or field == "tags" and isinstance(given, str):
        return True
    if isinstance(given, list):
        return bool([item.strip() if isinstance(item, str) else item for item in given] == back)
    return bool((given.strip() if isinstance(given, str) else given) == back)


def _check_entries(text: str) -> list[str]:
    facts, errors = {}, []
    # splitlines would also split at U+2028, which JSON leaves bare.
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                facts[number] = as_fact(json.loads(line), number)
        except (ValueError, RecursionError) as error:
            errors.append(f"line {number}: not JSON: {getattr(error, 'msg', error)}")
    try:
        returned, _ = read_table(write_table(list(facts.values()))[0])
    except ToonError as error:
        return [*errors, str(error)]
    if len(returned) != len(facts):
        return [*errors, f"{len(returned)} of {len(facts)} facts come back"]
    return errors + [f"line {number}: {field} comes back as {back[field]!r}"
                     for (number, fact), back in zip(facts.items(), returned)
                     for field in FACT_SCHEMA if not _survives(field, fact[field], back[field])]


def _check(data: bytes) -> list[str]:
    valid, errors = TOONConverter.validate(data)
    text = data.decode("utf-8-sig", "surrogateescape")
    return [] if valid else _check_entries(text) if text.lstrip().startswith("{") else errors


def main(arguments: list[str]) -> int:
    if len(arguments) != 2 or arguments[0] != "validate":
        print("usage: toon_utils.py validate TEXT|-", file=sys.stderr)
        return 2
    # An older entry without a score loses nothing.
    warnings.simplefilter("ignore", ToonWarning)
    try:
        errors = _check(sys.stdin.buffer.read() if arguments[1] == "-" else os.fsencode(arguments[1]))
    except OSError as error:
        print(f"toon_utils.py: {error}", file=sys.stderr)
        return 3
    for message in errors:
        print("".join(ch if ch.isprintable() else ascii(ch)[1:-1] for ch in message))
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

"""The entries of a store, as facts."""
from __future__ import annotations

from typing import Any, Mapping

from ._errors import warn
from ._json import unescaped
from ._values import from_json, to_json


def as_fact(entry: Any, number: int, scored: bool = True) -> Any:
    """Older entries keep their text and tags under other names, and may have no score."""
    if not isinstance(entry, Mapping):
        return entry
    fact = dict(entry)

    def take(*names: str) -> Any:
        return next((fact.pop(name) for name in names if fact.get(name)), None)

    if not fact.get("summary"):
        older = [take(name) for name in ("problem_solved", "what_worked", "insight")]
        fact["summary"] = " ".join(as_text(text) for text in older if text) or fact.get("title")
    fact["title"] = fact.get("title") or fact["summary"]
    fact["source"] = take("source", "url")
    fact["tags"] = take("tags", "key_concepts", "keywords")
    if scored and fact.get("relevance_score") is None:
        warn(f"fact {number} has no relevance_score, so 0 stands for it")
        fact["relevance_score"] = 0
    return fact


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, (list, tuple)):
        return ", ".join(map(as_text, value))
    text = to_json(value, check=True)
    return "" if text == "null" else str(from_json(text, None)) if text[0] == '"' else unescaped(text)

"""Pieces of JSON text, for the modules that write values."""
from __future__ import annotations

import collections
import json
import re
from decimal import Decimal
from typing import Any, Callable, Iterable, Mapping, NoReturn, Sequence

from ._errors import ToonError

Write = Callable[[Any], str]


class Json:
    """Text that is JSON already."""

    def __init__(self, text: str) -> None:
        self.text = text


def is_foreign_table(item: Any) -> bool:
    """Such as Polars' or Arrow's, whose items are its columns."""
    return hasattr(type(item), "__arrow_c_stream__") and hasattr(type(item), "columns")


def refuse(item: Any) -> NoReturn:
    if isinstance(item, (float, Decimal)):
        raise ToonError(f"{item} has no form in JSON", hint="replace it with a number, text or None")
    if is_foreign_table(item):
        raise ToonError(f"a table of {type(item).__module__.split('.')[0]} is not read", hint="pass its to_pandas()")
    raise ToonError(f"a {type(item).__name__} has no form in JSON", hint="pass a dict of what to show, or text")


def _key_text(key: Any, write: Write) -> str:
    text = write(key)
    if text[0] in "[{":
        raise ToonError(f"a {type(key).__name__} cannot be a key in JSON")
    return str(json.loads(text)) if text[0] == '"' else text


def key_texts(keys: Iterable[Any], write: Write) -> list[str]:
    texts = [key if isinstance(key, str) else _key_text(key, write) for key in keys]
    if len(set(texts)) < len(texts):
        raise ToonError(f"the key {collections.Counter(texts).most_common(1)[0][0]!r} is repeated")
    return texts


def scalar_texts(scalars: list[Any]) -> list[str]:
    """The JSON of each, from one pass in C."""
    return json.dumps(scalars, separators=("\n", ""))[1:-1].split("\n") if scalars else []


def unescaped(text: str) -> str:
    """For JSON that will be read as text, where a \\u escape costs tokens."""
    def plain(escapes: re.Match[str]) -> str:
        return json.dumps(json.loads(f'"{escapes[0]}"'), ensure_ascii=False)[1:-1]

    return re.sub(r"(?:\\u[0-9a-f]{4})+|\\.", plain, text) if "\\u" in text else text


def join_records(columns: Mapping[str, Sequence[str]], count: int) -> str:
    """An array of objects, from the JSON of each cell."""
    if not columns or not count:
        return json.dumps([{}] * count)
    keys = [("," if place else "},{") + json.dumps(name) + ":" for place, name in enumerate(columns)]
    pieces = [piece for key in keys for piece in (key, "")] * count
    for place, cells in enumerate(columns.values()):
        pieces[2 * place + 1::2 * len(keys)] = cells
    pieces[0] = "[" + pieces[0][2:]
    pieces.append("}]")
    return "".join(pieces)

"""Keywords as the options that a command would get."""
from __future__ import annotations

import os
from typing import Any, Iterable, Iterator, Mapping

from ._errors import ToonError


def utf8(text: str | bytes) -> bytes:
    """A lone surrogate goes through, for the library to name its place."""
    if not isinstance(text, (str, bytes, bytearray, memoryview)):
        raise ToonError(f"expected text, not a {type(text).__name__}")
    return text.encode(errors="surrogatepass") if isinstance(text, str) else bytes(text)


def c_string(text: str | bytes) -> bytes:
    data = utf8(text)
    if b"\0" in data:
        raise ToonError("an option cannot hold U+0000")
    return data


def _spell(name: str, value: Any) -> str | bytes | None:
    """None for an empty list."""
    if isinstance(value, os.PathLike):
        return os.fsencode(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, (str, bytes)):
        return value
    if isinstance(value, float) or hasattr(value, "__index__") and not isinstance(value, Iterable):
        return str(value)
    if isinstance(value, Mapping):
        value = [f"{key}={item}" for key, item in value.items()]
    items = list(value) if isinstance(value, Iterable) else [value]
    if not all(isinstance(item, str) for item in items):
        raise ToonError(f"{name} takes text, a number or a list of text, not {value!r}")
    if name == "keep":
        return "|".join(items) or None
    if any("," in item for item in items) or (name == "fields" and not items):
        raise ToonError(f"{name} needs items, and they cannot hold a comma: {items!r}")
    return ",".join(items) or None


def spell_options(keywords: Mapping[str, Any]) -> Iterator[tuple[bytes, bytes | None]]:
    for name, value in keywords.items():
        if value is None or value is False:
            continue
        option = c_string(name.replace("_", "-"))
        if value is True:
            yield option, None
        elif (text := _spell(name, value)) is not None:
            yield option, c_string(text)

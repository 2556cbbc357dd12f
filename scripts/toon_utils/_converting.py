"""toon-encode and toon-decode, as functions."""
from __future__ import annotations

import re
from typing import Any, Iterable

from ._errors import ToonError, warn
from ._library import JSON_ASCII, JSON_COMPACT, MAX_INDENT, Call, DecodeOptions, EncodeOptions, library
from ._options import c_string
from ._records import table_json
from ._values import ParseFloat, finite_float, from_json, to_json


def _layout(indent: int, spec: int | str, name: str | None) -> dict[str, Any]:
    if indent not in range(1, MAX_INDENT + 1):
        raise ToonError(f"indent takes a whole number from 1 to {MAX_INDENT}, not {indent!r}")
    if not re.fullmatch(r"[34](\.\d)?", str(spec)):
        raise ToonError(f"spec takes 3 or 4, not {spec!r}")
    return {"indent": int(indent), "spec3": str(spec)[0] == "3", "name": None if name is None else c_string(name)}


def encode(value: Any, *, delimiter: str = ",", indent: int = 2, name: str | None = None,
           spec: int | str = 4, no_strict: bool = False) -> str:
    """TOON for a value, with no final newline."""
    mark = {"comma": ",", "tab": "\t", "pipe": "|"}.get(delimiter, delimiter)
    if mark not in (",", "\t", "|"):
        raise ToonError(f"delimiter takes comma, tab or pipe, not {delimiter!r}")
    call = Call(to_json(value), has_places=False)
    options = EncodeOptions(mark.encode(), lenient=no_strict, listener=call.listener, **_layout(indent, spec, name))
    return call.convert(library().toon_encode_buffer, options)


def encode_to_toon(data: Iterable[Any], fields: Iterable[str] | None = None, **options: Any) -> str:
    """A table of these fields, or of all. A missing one is null, and one that is nested is JSON."""
    table = table_json(data, fields)
    return "" if table is None else encode(table, **options)


def _is_packed(toon: bytes, decoded: str, options: dict[str, Any]) -> bool:
    """Whether unpacking gives another value. A search for one byte is the fast one."""
    if b"=" not in toon or b"(=" not in toon:
        return False
    call = Call(toon)
    try:
        unpacked = call.run(library().toon_unpack, {**options, "compact": True})
    except ToonError:
        return False
    return bool(from_json(unpacked, None) != from_json(decoded, None))


def decode(text: str | bytes, *, indent: int = 2, name: str | None = None, spec: int | str = 4,
           no_strict: bool = False, force: bool = False, expand_paths: bool = False,
           parse_float: ParseFloat = None) -> Any:
    """The value of some TOON."""
    call = Call(text)
    # One wide character makes Python widen the whole text, which costs more than a few escapes.
    few_wide = len(text) < len(call.input) < 1.1 * len(text)
    options = DecodeOptions(lenient=no_strict, expand_paths=expand_paths, refuse_foreign=not force,
                            layout=JSON_ASCII if few_wide else JSON_COMPACT, listener=call.listener,
                            **_layout(indent, spec, name))
    result = call.convert(library().toon_decode_buffer, options)
    if not (no_strict or expand_paths) and _is_packed(call.input, result, dict(indent=indent, name=name, spec=spec)):
        warn("this looks like packed TOON; unpack() restores the data")
    # Checking each float is slow, and canonical form gives any that could overflow a sign and three digits.
    may_overflow = "+" in result and re.search(r"\+(?<=\de\+)\d{3}", result)
    return from_json(result, parse_float or (finite_float if may_overflow else None))

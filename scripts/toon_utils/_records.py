"""The caller's own objects as rows of a table and as hits. Only fields that were asked for are written."""
from __future__ import annotations

import dataclasses
import json
import os
from typing import Any, Iterable, Mapping

from . import _pandas, _pydantic
from ._errors import ToonError
from ._json import Json, is_foreign_table, join_records, key_texts, refuse, scalar_texts, unescaped
from ._values import is_dataclass_instance, to_json

_ABSENT = object()
_SCALARS = {str, int, bool, type(None)}
# A hit, a holder such as its document, and that one's metadata.
_HIT_DEPTH = 3


def as_list(items: Any) -> list[Any]:
    if is_foreign_table(items):
        refuse(items)
    if isinstance(items, (str, bytes, Mapping)) or not isinstance(items, Iterable) or _pydantic.is_model(items):
        raise ToonError(f"expected a list, not a {type(items).__name__}")
    return list(items)


def _is_object(item: Any) -> bool:
    return (hasattr(item, "__dict__") or hasattr(item, "__slots__")) and not isinstance(item, type)


def _declared_fields(record: Any) -> Mapping[Any, Any] | None:
    """None for an object that has only attributes."""
    if isinstance(record, Mapping):
        return record
    if hasattr(record, "_asdict"):
        return dict(record._asdict())
    if is_dataclass_instance(record):
        return {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
    if _pydantic.is_model(record) and isinstance(fields := _pydantic.convert(record), dict):
        return fields
    if hasattr(record, "keys"):
        return {key: record[key] for key in record.keys()}
    if names := getattr(getattr(record, "dtype", None), "names", None):
        return {name: record[name] for name in names}
    if not _is_object(record):
        raise ToonError(f"a table takes records, such as dicts, not a {type(record).__name__}")
    return None


def _refuse_field(name: Any, known: Iterable[Any]) -> ToonError:
    names = list(known)
    return ToonError(f"no record has the field {name!r}", hint=f"they have {names}" if names else "")


def _write_checked(value: Any) -> str:
    return to_json(value, check=True)


def _record_columns(records: list[Any], names: list[Any]) -> dict[str, list[str]]:
    declared = list(map(_declared_fields, records))
    known = dict.fromkeys(key for fields in declared if fields for key in fields)
    for record, fields in zip(records, declared):
        if fields is None and not names:
            raise ToonError(f"name the fields to take from a {type(record).__name__}")
    columns = []
    for name in names or known:
        values = [getattr(record, str(name), _ABSENT) if fields is None else fields.get(name, _ABSENT)
                  for record, fields in zip(records, declared)]
        if all(value is _ABSENT for value in values):
            raise _refuse_field(name, known)
        values = [None if value is _ABSENT else value for value in values]
        columns.append(_cells(name, values))
    return dict(zip(key_texts(names or known, to_json), columns))


def _cells(name: Any, values: list[Any]) -> list[str]:
    try:
        if all(type(value) in _SCALARS or type(value) is float and value - value == 0 for value in values):
            return scalar_texts(values)
        return list(map(_write_checked, values))
    except ToonError as error:
        raise ToonError(f"field {name!r}: {error.reason}", hint=error.hint) from None


def _frame_columns(frame: Any, names: list[Any]) -> dict[str, list[str]]:
    known, chosen = _pandas.frame_columns(frame, to_json), key_texts(names, to_json)
    for name in chosen:
        if name not in known:
            raise _refuse_field(name, known)
    return {name: _pandas.column_cells(name, known[name], _write_checked) for name in chosen or known}


def table_json(data: Any, fields: Iterable[Any] | None) -> Json | None:
    """Records whose cells are all scalars, or None for no records."""
    names = fields.split(",") if isinstance(fields, str) else [] if fields is None else list(fields)
    if _pandas.is_series(data) and not all(isinstance(item, Mapping) for item in data):
        data = data.to_frame("value" if data.name is None or data.name in data.index.names else data.name)
    rows = data if _pandas.is_frame(data) else as_list(data)
    if len(rows) == 0:
        return None
    columns = (_frame_columns if _pandas.is_frame(rows) else _record_columns)(rows, names)
    flat = {name: [json.dumps(unescaped(cell)) if cell[0] in "[{" else cell for cell in cells]
            for name, cells in columns.items()}
    return Json(join_records(flat, len(rows)))


def _as_hit(hit: Any) -> Any:
    """toon-pack would take a path and a text in a pair for two texts."""
    if isinstance(hit, tuple) and hasattr(hit, "_asdict"):
        return hit._asdict()
    if isinstance(hit, tuple) and sum(isinstance(part, str) for part in hit) > 1:
        raise ToonError("nothing tells which part of a tuple is the text", hint="use a dict")
    return hit


class Hits:
    """A retriever's response as JSON. The library picks a few fields from each hit, so it is shown any object's
    public attributes, and a mark beside them that tells if the object itself came to be written."""

    def __init__(self, response: Any) -> None:
        if _pandas.is_series(response) and response.index.dtype.kind in "iu":
            response = list(response)
        if isinstance(response, (list, tuple)):
            response = list(map(_as_hit, response))
        self._mark = f"object_{os.urandom(8).hex()}"
        self.json = self._write(response, 0)

    def _write(self, value: Any, depth: int) -> str:
        return to_json(value, otherwise=lambda item: Json(self._write(self._open(item, depth), depth + 1)))

    def _open(self, item: Any, depth: int) -> Mapping[Any, Any]:
        if not (_is_object(item) or hasattr(item, "keys")) or is_foreign_table(item):
            refuse(item)
        fields = {} if depth >= _HIT_DEPTH else _declared_fields(item)
        if fields is None:
            names = dict.fromkeys(name for name in [*getattr(item, "__dict__", ()), *dir(item)] if name[0] != "_")
            fields = {name: value for name in names if not callable(value := getattr(item, name, None))}
        return {**fields, self._mark: self._mark}

    def check(self, packed: str) -> None:
        if self._mark in packed:
            raise ToonError("a field of the hits holds an object, which has no form in JSON",
                            hint="name one of its attributes, as in fields=['content', 'owner.name']")

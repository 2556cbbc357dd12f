"""Python's values to JSON, by an allow-list, and back."""
from __future__ import annotations

import array
import collections
import dataclasses
import datetime
import enum
import functools
import gc
import json
import math
import os
import uuid
from decimal import Decimal
from typing import AbstractSet, Any, Callable, Mapping, Optional, ValuesView

from . import _numpy, _pandas, _pydantic
from ._errors import ToonError
from ._json import Json, key_texts, refuse
from ._stack import with_large_stack
from ._times import duration

ParseFloat = Optional[Callable[[str], Any]]


def is_dataclass_instance(item: Any) -> bool:
    return dataclasses.is_dataclass(item) and not isinstance(item, type)


def _in_order(items: AbstractSet[Any]) -> list[Any]:
    """A set's own order changes from run to run, which would defeat a prompt cache."""
    is_numbers = all(isinstance(item, (int, float)) for item in items)
    return sorted(items) if is_numbers else sorted(items, key=to_json)


@functools.lru_cache(maxsize=256)
def _packages(kind: type) -> set[str]:
    """Those that define it or its bases."""
    return {str(base.__module__).split(".")[0] for base in kind.__mro__}


def _convert(item: Any, otherwise: Callable[[Any], Any]) -> Any:
    """The allow-list: one step from a value that json does not know towards those that it does."""
    if isinstance(item, Decimal):
        return Json(str(item)) if item.is_finite() else math.nan if item.is_nan() else refuse(item)
    kind: type = type(item)
    # Before the times, since NaT passes for a datetime.
    if "pandas" in _packages(kind):
        return _pandas.convert(item, to_json)
    if "numpy" in _packages(kind):
        return _numpy.convert(item)
    if isinstance(item, (datetime.date, datetime.time)):
        return item.isoformat()
    if isinstance(item, enum.Enum):
        return item.value
    if isinstance(item, Mapping):
        return dict(item)
    if is_dataclass_instance(item):
        return {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}
    if _pydantic.is_model(item):
        return _pydantic.convert(item)
    if isinstance(item, uuid.UUID):
        return str(item)
    if isinstance(item, os.PathLike):
        return os.fsdecode(item)
    if isinstance(item, datetime.timedelta):
        return duration(item // datetime.timedelta(microseconds=1), 6)
    if isinstance(item, (set, frozenset)):
        return _in_order(item)
    if isinstance(item, (AbstractSet, ValuesView, collections.deque, range, array.array)):
        return list(item)
    return otherwise(item)


def _checked(item: Any, otherwise: Callable[[Any], Any]) -> Any:
    """The same value, with keys that are text and differ, and with numbers that JSON has."""
    if item is None or isinstance(item, (str, int, Json)):
        return item
    if isinstance(item, float):
        return None if math.isnan(item) else refuse(item) if math.isinf(item) else item
    if isinstance(item, dict):
        return dict(zip(key_texts(item, to_json), [_checked(member, otherwise) for member in item.values()]))
    if isinstance(item, (list, tuple)):
        return [_checked(member, otherwise) for member in item]
    return _checked(_convert(item, otherwise), otherwise)


def _starts_wide(value: Any) -> bool:
    """json writes escapes faster than it writes wide text, unless most of the text needs them."""
    first = value[0] if type(value) is list and value else None
    texts = first.values() if isinstance(first, dict) else [first]
    sample = "".join(text[:100] for text in texts if isinstance(text, str))
    return len(sample.encode("ascii", "ignore")) < len(sample) / 2


def _dump(value: Any, otherwise: Callable[[Any], Any], allow_nan: bool) -> str:
    # json cannot be handed finished text, so a mark holds the place of each.
    mark, finished = os.urandom(16).hex(), []

    def convert(item: Any) -> Any:
        item = item if isinstance(item, Json) else _convert(item, otherwise)
        if not isinstance(item, Json):
            return item
        finished.append(item.text)
        return mark

    # Looking for cycles takes a tenth of the time, and records that the collector does not track have none.
    is_flat = type(value) is list and not any(map(gc.is_tracked, value))
    text = json.dumps(value, separators=(",", ":"), default=convert, allow_nan=allow_nan, check_circular=not is_flat,
                      ensure_ascii=not _starts_wide(value))
    if not finished:
        return text
    return "".join(piece for pair in zip(text.split(f'"{mark}"'), [*finished, ""]) for piece in pair)


def _write(value: Any, otherwise: Callable[[Any], Any], check: bool) -> str:
    """Nearly every value takes one pass in C. Only what that refuses is walked in Python."""
    if not check:
        try:
            try:
                return _dump(value, otherwise, allow_nan=False)
            except ToonError:
                raise
            except ValueError:
                if "Infinity" not in (text := _dump(value, otherwise, allow_nan=True)):
                    return text
        except TypeError:  # a key of another type
            pass
    return _dump(_checked(value, otherwise), otherwise, allow_nan=False)


def to_json(value: Any, *, otherwise: Callable[[Any], Any] = refuse, check: bool = False) -> str:
    """`otherwise` gets what is not on the allow-list. A NaN and a repeated key are left for libtoon to find,
    at no cost. For JSON that it will not read, `check` does that here."""
    try:
        return with_large_stack(_write, value, otherwise, check)
    except RecursionError:
        raise ToonError("the value is nested too deeply") from None
    except ToonError:
        raise
    except ValueError as error:
        raise ToonError(str(error)) from error


def finite_float(text: str) -> float:
    if math.isinf(number := float(text)):
        raise ToonError(f"{text} is too large for a float", hint="pass parse_float=Decimal")
    return number


def from_json(text: str, parse_float: ParseFloat) -> Any:
    try:
        return with_large_stack(json.JSONDecoder(parse_float=parse_float).decode, text)
    except RecursionError:
        raise ToonError("the value is nested too deeply for Python's json") from None

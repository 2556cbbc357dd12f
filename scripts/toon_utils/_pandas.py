"""pandas' frames, series and scalars as JSON. pandas is used only once the caller has imported it."""
from __future__ import annotations

import datetime
import json
import os
import sys
from typing import Any, NamedTuple

from . import _numpy
from ._errors import ToonError
from ._json import Json, Write, join_records, key_texts, refuse, scalar_texts

_SCALARS = {str, int, bool, type(None)}


class _Level(NamedTuple):
    """Of a MultiIndex, whose get_level_values makes floats of integers if one is missing."""

    labels: Any
    codes: Any


def is_frame(item: Any) -> bool:
    return "pandas" in sys.modules and isinstance(item, sys.modules["pandas"].DataFrame)


def is_series(item: Any) -> bool:
    return "pandas" in sys.modules and isinstance(item, sys.modules["pandas"].Series)


def _texts(items: list[Any], write: Write) -> list[str]:
    """One call writes them all, with a mark between each two."""
    if _SCALARS.issuperset(map(type, items)):
        return scalar_texts(items)
    mark = os.urandom(16).hex()
    marked = [mark] * (2 * len(items) - 1)
    marked[::2] = items
    return write(marked)[1:-1].split(f',"{mark}",')


def _take(texts: list[str], codes: Any) -> list[str]:
    """The code -1 is a missing value."""
    taken: list[str] = sys.modules["numpy"].array([*texts, "null"], object)[codes].tolist()
    return taken


def _fixed_width_cells(present: Any, missing: Any) -> list[str]:
    """Each distinct value is written once. They are told apart by their bits, as 0.0 and -0.0 are equal."""
    numpy, kind = sys.modules["numpy"], present.dtype.kind
    values = present.astype(present.dtype.newbyteorder("="), copy=False)
    found, bits = sys.modules["pandas"].factorize(values.view(f"i{values.itemsize}"))
    distinct = bits.astype(f"i{values.itemsize}").view(values.dtype)
    if kind == "f" and numpy.isinf(distinct).any():
        refuse(float(distinct[numpy.isinf(distinct)][0]))
    codes = numpy.full(len(missing), -1)
    codes[~missing] = found
    # A nullable column may hold NaN beside NA.
    return _take(["null" if text == "NaN" else text for text in scalar_texts(_numpy.items(distinct))], codes)


def _zoned_cells(times: Any, write: Write) -> list[str]:
    local = times.tz_localize(None)
    codes, offsets = sys.modules["pandas"].factorize(local - times.tz_convert(None))
    zones = [datetime.timezone(offset.to_pytimedelta()) for offset in offsets]
    ends = _take([datetime.time(tzinfo=zone).isoformat()[8:] + '"' for zone in zones], codes)
    return [text if end == "null" else text[:-1] + end for text, end in zip(_cells(local, write), ends)]


def _cells(column: Any, write: Write) -> list[str]:
    """The JSON of each value of a Series, an Index or a level."""
    if isinstance(column, _Level):
        return _take(_cells(column.labels, write), column.codes)
    pandas, numpy, dtype = sys.modules["pandas"], sys.modules["numpy"], column.dtype
    if isinstance(column, pandas.MultiIndex):
        return [f"[{','.join(row)}]" for row in zip(*(_cells(level, write) for level in _levels(column)))]
    if isinstance(dtype, pandas.CategoricalDtype):
        return _take(_cells(dtype.categories, write), column.array.codes)
    if isinstance(dtype, pandas.DatetimeTZDtype):
        return _zoned_cells(pandas.DatetimeIndex(column), write)
    if isinstance(dtype, pandas.SparseDtype):
        stored, codes = column.array.sp_values, numpy.zeros(len(column), int)
        codes[column.array.sp_index.to_int_index().indices] = range(1, len(stored) + 1)
        fill = "null" if pandas.isna(dtype.fill_value) else write(dtype.fill_value)
        return _take([fill, *_cells(pandas.Series(stored), write)], codes)
    if isinstance(dtype, pandas.StringDtype):
        return scalar_texts(column.array.to_numpy(object, na_value=None).tolist())
    missing = numpy.asarray(column.isna())
    if isinstance(dtype, numpy.dtype) and dtype.kind in "biufMm" and dtype.itemsize <= 8:
        return _fixed_width_cells(column.to_numpy()[~missing], missing)
    if hasattr(dtype, "numpy_dtype") and dtype.kind in "biuf":
        return _fixed_width_cells(column.array[~missing].to_numpy(dtype.numpy_dtype), missing)
    if str(dtype) == "time64[ns][pyarrow]":  # Python's own times have no nanoseconds
        return scalar_texts(sys.modules["pyarrow"].array(column.array).cast("string").to_pylist())
    items = column.tolist()
    for row in missing.nonzero()[0].tolist():
        items[row] = None
    return _texts(items, write)


def column_cells(name: str, column: Any, write: Write) -> list[str]:
    try:
        return _cells(column, write)
    except ToonError as error:
        raise ToonError(f"column {name!r}: {error.reason}", hint=error.hint) from None


def _levels(index: Any) -> list[Any]:
    return list(map(_Level, index.levels, index.codes)) if hasattr(index, "levels") else [index]


def _is_row_numbers(index: Any) -> bool:
    """Whether it has no name and holds 0 to n-1, in any order. Other integers may be years or ids."""
    return index.names == [None] and (len(index) == 0 or index.dtype.kind in "iu" and not index.hasnans
                                      and index.is_unique and index.min() == 0 and index.max() == len(index) - 1)


def _label(label: Any, write: Write) -> str:
    """The levels of a label are joined by dots."""
    levels = label if isinstance(label, tuple) else (label,)
    return ".".join(key_texts([level], write)[0] for level in levels if not (isinstance(level, str) and not level))


def frame_columns(frame: Any, write: Write) -> dict[str, Any]:
    """By name, with the levels of the index first."""
    names = key_texts([_label(label, write) for label in frame.columns], write)
    columns = dict(zip(names, (column for _, column in frame.items())))
    levels = {}
    for place, values in enumerate([] if _is_row_numbers(frame.index) else _levels(frame.index)):
        label = frame.index.names[place]
        is_index = frame.index.nlevels == 1 and "index" not in columns
        name = _label(label, write) if label is not None else "index" if is_index else f"level_{place}"
        if name in columns and _cells(columns[name], write) == _cells(values, write):
            continue
        if name in columns or name in levels:
            raise ToonError(f"the index and a column are both called {name!r}", hint="rename one")
        levels[name] = values
    return {**levels, **columns}


def _series_json(series: Any, write: Write) -> str:
    """A mapping of its labels, nested for each further level."""
    levels = [_cells(level, write) for level in _levels(series.index)]
    if any(text[0] in "[{" for level in levels for text in level):
        raise ToonError("a label of the Series cannot be a key in JSON", hint="use its reset_index()")
    keys = [[json.loads(text) if text[0] == '"' else text for text in level] for level in levels]
    root: dict[str, Any] = {}
    for *path, key, cell in zip(*keys, _cells(series, write)):
        parent = root
        for step in path:
            parent = parent.setdefault(step, {})
        if key in parent:
            raise ToonError(f"the label {key!r} of the Series is repeated", hint="use its reset_index()")
        parent[key] = Json(cell)
    return write(root)


def convert(item: Any, write: Write) -> Any:
    pandas = sys.modules["pandas"]
    if item is pandas.NA or item is pandas.NaT:
        return None
    if isinstance(item, pandas.DataFrame):
        columns = {name: column_cells(name, column, write) for name, column in frame_columns(item, write).items()}
        return Json(join_records(columns, len(item)))
    if isinstance(item, pandas.Series):
        return Json(_series_json(item, write))
    if isinstance(item, (pandas.Index, pandas.api.extensions.ExtensionArray)):
        return Json(f"[{','.join(_cells(item if isinstance(item, pandas.Index) else pandas.Series(item), write))}]")
    if isinstance(item, pandas.Timestamp):
        return Json(_cells(pandas.DatetimeIndex([item]), write)[0]) if item.nanosecond else item.isoformat()
    if isinstance(item, pandas.Timedelta):
        return item.to_timedelta64()
    if isinstance(item, pandas.Period):
        return str(item).replace(" ", "T")
    if isinstance(item, pandas.Interval):
        return str(item)
    refuse(item)

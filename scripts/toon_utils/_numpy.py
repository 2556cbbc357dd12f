"""NumPy's arrays and scalars as plain values. NumPy is used only once the caller has imported it."""
from __future__ import annotations

import sys
from decimal import Decimal
from typing import Any

from ._errors import ToonError
from ._json import refuse
from ._times import duration

_SECONDS = {"W": 604800, "D": 86400, "h": 3600, "m": 60, "s": 1}
_DECIMALS = {"ms": 3, "us": 6, "ns": 9, "ps": 12, "fs": 15, "as": 18}


def _times(values: Any) -> Any:
    """As isoformat writes them: no more decimals than each needs, of 0, 6 or all."""
    numpy = sys.modules["numpy"]
    unit = numpy.datetime_data(values.dtype)[0]
    if unit not in _DECIMALS:
        return numpy.datetime_as_string(values, "s" if unit in "hm" else None).astype(object)
    texts, left = numpy.empty(values.shape, object), ~numpy.isnat(values)
    for shown in dict.fromkeys(("s", "us", "us" if unit == "ms" else unit)):
        ticks = 10 ** max(_DECIMALS[unit] - _DECIMALS.get(shown, 0), 0)
        fits = left & (values.astype(f"M8[{unit}]").astype("i8") % ticks == 0)
        texts[fits] = numpy.datetime_as_string(values[fits], shown)
        left &= ~fits
    return texts


def _durations(values: Any) -> Any:
    numpy = sys.modules["numpy"]
    unit, step = numpy.datetime_data(values.dtype)
    if unit not in _SECONDS and unit not in _DECIMALS and not numpy.isnat(values).all():
        raise ToonError(f"a {values.dtype} has no fixed length")
    scale, decimals = step * _SECONDS.get(unit, 1), _DECIMALS.get(unit, 0)
    return numpy.array([duration(ticks * scale, decimals) for ticks in values.astype("i8").tolist()], object)


def items(values: Any) -> list[Any]:
    """Of an array of one dimension."""
    numpy, kind = sys.modules["numpy"], values.dtype.kind
    if values.dtype.names:
        columns = [convert(values[name]) for name in values.dtype.names]
        return [dict(zip(values.dtype.names, row)) for row in zip(*columns)]
    if kind in "Mm":
        values = numpy.where(numpy.isnat(values), None, _times(values) if kind == "M" else _durations(values))
    elif kind == "f" and values.dtype.itemsize != 8:
        # The digits that NumPy prints. Widening float32's 0.1 would give 0.10000000149011612.
        return list(map(float if values.dtype.itemsize < 8 else Decimal, values.astype(str).tolist()))
    elif kind not in "biufUTO":
        raise ToonError(f"NumPy's {values.dtype} has no form in JSON")
    return list(values.tolist())


def convert(item: Any) -> Any:
    numpy = sys.modules["numpy"]
    if isinstance(item, numpy.generic) and item.dtype.kind in "biu":
        return item.item()
    if isinstance(item, numpy.float32):
        return float(numpy.format_float_scientific(item))
    if not isinstance(item, (numpy.ndarray, numpy.generic)):
        refuse(item)
    values = numpy.asarray(item)
    if values.ndim > 1:
        return list(map(convert, item if numpy.ma.is_masked(item) else values))
    flat = items(values.reshape(-1))
    if isinstance(item, numpy.ma.MaskedArray):
        if values.dtype.names:
            refuse(item)
        flat = [None if masked else one for one, masked in zip(flat, numpy.ma.getmaskarray(item).flat)]
    return flat if values.ndim else flat[0]

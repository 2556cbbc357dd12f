"""pandas and NumPy. SEED and FRAMES choose other inputs for the property."""
import collections
import datetime
import json
import math
import os
import random
import struct
import unittest
import uuid
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa

import toon_utils as toon
from case import Case

ZONES = ["UTC", "America/New_York", "Asia/Kolkata", "Europe/Amsterdam", "Australia/Lord_Howe"]
TEXTS = ["", " ", "a,b", 'say "x"', "null", "NaN", "NaT", "007", "1e5", "true", "a\nb", "a\0b", "a\0c", "\\n", "-",
         "中文", "😀", "Infinity", "[1]", "{}", "\u2028", "# x"]
PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}

# `truths` are plain values that never met pandas, and `read` makes one from what came back.
Column = collections.namedtuple("Column", "array truths read")


def some(rng, count, make, gaps=True):
    share = rng.choice([0, 0.3, 1]) if gaps else 0
    return [None if rng.random() < share else make() for _ in range(count)]


def same(value):
    return value


def integers(rng, count):
    name = rng.choice(["int", "uint"]) + rng.choice(["8", "16", "32", "64"])
    low, high = int(np.iinfo(name).min), int(np.iinfo(name).max)
    dtype = rng.choice([name, name.replace("ui", "UI").replace("in", "In"), name + "[pyarrow]"])
    truths = some(rng, count, lambda: rng.choice([low, high, 0, rng.randint(low, high)]), dtype != name)
    array = pd.arrays.ArrowExtensionArray(pa.array(truths, name)) if "arrow" in dtype else pd.array(truths, dtype)
    return Column(array, truths, same)


def floats(rng, count):
    dtype = rng.choice(["float64", "float32", "Float64", "Float32", "float64[pyarrow]", "Sparse[float64]"])
    narrow = (lambda number: float(np.float32(float(number)))) if "32" in dtype else float

    def make():
        bits = struct.unpack("d", rng.randbytes(8))[0]
        wide = [bits] if math.isfinite(bits) and "32" not in dtype else []
        return narrow(rng.choice([0.1, 1e-30, 2.0**60, rng.random(), round(rng.uniform(-1e6, 1e6), 2), *wide]))

    truths = some(rng, count, make)
    return Column(pd.array(np.array(truths, float), dtype), truths, narrow)


def booleans(rng, count):
    dtype = rng.choice(["bool", "boolean", "object", "bool[pyarrow]"])
    truths = some(rng, count, lambda: rng.random() < 0.5, dtype != "bool")
    return Column(pd.array(truths, dtype), truths, same)


def texts(rng, count):
    truths = some(rng, count, lambda: rng.choice(TEXTS))
    dtype = rng.choice(["object", "string[python]", "string[pyarrow]", None, pd.ArrowDtype(pa.string())])
    return Column(pd.Series(truths, dtype=dtype).array, truths, same)


def categories(rng, count):
    kinds = rng.choice([["b", "a", "1"], [3, 2**60, -1], [0.5, 2.25]])
    truths = some(rng, count, lambda: rng.choice(kinds))
    codes = [-1 if truth is None else kinds.index(truth) for truth in truths]
    return Column(pd.Categorical.from_codes(codes, kinds), truths, same)


def ticks(rng, count, unit):
    def make():
        step = rng.choice([1, min(1000, PER_SECOND[unit]), PER_SECOND[unit], 86400 * PER_SECOND[unit]])
        return rng.randint(-4 * 10**9 * PER_SECOND[unit], 4 * 10**9 * PER_SECOND[unit]) // step * step

    truths = some(rng, count, make)
    return truths, np.array([-2**63 if truth is None else truth for truth in truths], "i8")


def split_fraction(text, unit):
    whole, _, rest = text.partition(".")
    digits = rest[:len(rest) - len(rest.lstrip("0123456789"))]
    return whole + rest[len(digits):], Decimal(f"0.{digits}") * PER_SECOND[unit]


def times(rng, count):
    unit, zone = rng.choice(list(PER_SECOND)), rng.choice([None, None, *ZONES])
    truths, raw = ticks(rng, count, unit)
    index = pd.DatetimeIndex(raw.view(f"M8[{unit}]"))
    index = index.tz_localize("UTC").tz_convert(zone) if zone else index
    offsets = {truth: time.utcoffset() for truth, time in zip(truths, index) if truth is not None}

    def read(text):
        whole, fraction = split_fraction(text, unit)
        time = datetime.datetime.fromisoformat(whole)
        since = time - datetime.datetime(1970, 1, 1, tzinfo=zone and datetime.timezone.utc)
        found = int(since.total_seconds()) * PER_SECOND[unit] + fraction
        return int(found) if text[10] == "T" and time.utcoffset() == offsets.get(found, "none") else text

    return Column(index.array, truths, read)


def durations(rng, count):
    unit = rng.choice(list(PER_SECOND))
    truths, raw = ticks(rng, count, unit)

    def read(text):
        whole, fraction = split_fraction(text, unit)
        length = pd.Timedelta(whole.lstrip("-")) // pd.Timedelta(seconds=1) * PER_SECOND[unit] + fraction
        return int(-length if text[0] == "-" else length)

    return Column(pd.array(raw.view(f"m8[{unit}]")), truths, read)


def objects(rng, count):
    make, read = rng.choice([
        (lambda: Decimal(rng.randint(1, 10**30)) / 10**7, Decimal),
        (lambda: datetime.date.fromordinal(rng.randint(1, 3000000)), datetime.date.fromisoformat),
        (lambda: datetime.time(rng.randrange(24), 5, 0, rng.randrange(9)), datetime.time.fromisoformat),
        (lambda: uuid.UUID(int=rng.getrandbits(128)), uuid.UUID),
        (lambda: rng.choice([1, True, "1", 0, False, 10**30]), same),
        (lambda: rng.choice([[], ["a", 1], {"k": ["中", None]}]),
         lambda value: json.loads(value) if isinstance(value, str) else value)])
    truths = some(rng, count, make)
    array = np.empty(count, object)
    for row, truth in enumerate(truths):
        array[row] = rng.choice([None, math.nan, pd.NA, pd.NaT]) if truth is None else truth
    return Column(pd.Series(array, dtype=object).array, truths, read)


def periods(rng, count):
    truths = some(rng, count, lambda: f"{rng.randint(1900, 2100)}-{rng.randint(1, 12):02}")
    return Column(pd.array(truths, "period[M]"), truths, same)


LABELS = [integers, texts, categories, times, durations, periods]
KINDS = [*LABELS, floats, floats, booleans, objects]
WAYS = [(toon.encode, toon.decode), (toon.pack, toon.unpack), (toon.encode_to_toon, toon.decode)]


def make_frame(rng):
    count = rng.choice([1, 2, 7, 40])
    levels = {f"level {n}": rng.choice(LABELS)(rng, count) for n in range(rng.choice([0, 0, 1, 2]))}
    columns = {name: rng.choice(KINDS)(rng, count) for name in rng.sample(TEXTS, rng.randint(1, 6))}
    frame = pd.DataFrame({place: pd.Series(column.array, dtype=object if column.array.dtype == "object" else None)
                          for place, column in enumerate(columns.values())}).set_axis(list(columns), axis=1)
    if len(levels) == 1:
        frame.index = pd.Index(levels["level 0"].array, name="level 0")
    elif levels:
        frame.index = pd.MultiIndex.from_arrays([level.array for level in levels.values()], names=list(levels))
        # pandas itself merges text that differs only after U+0000.
        if any("a\0b" in level.truths or "a\0c" in level.truths for level in levels.values()):
            return make_frame(rng)
    return frame, {**levels, **columns}


class Frames(Case):
    def test_every_common_dtype_comes_back(self):
        first = int(os.environ.get("SEED", 0))
        for seed in range(first, first + int(os.environ.get("FRAMES", 600))):
            frame, columns = make_frame(random.Random(seed))
            for write, read in WAYS:
                with self.subTest(seed=seed, call=write.__name__):
                    rows = read(write(frame), parse_float=Decimal)
                    self.assertEqual([list(row) for row in rows], [list(columns)] * len(frame))
                    for name, column in columns.items():
                        found = [None if row[name] is None else column.read(row[name]) for row in rows]
                        self.assertEqual([(isinstance(one, bool), one) for one in found],
                                         [(isinstance(one, bool), one) for one in column.truths], column.array.dtype)

    def test_what_has_no_right_form_raises(self):
        for values in [1j], [b"x"], [math.inf], np.array([-math.inf], "f4"), [object()], [[math.inf]]:
            for write, _ in WAYS:
                self.refuses("column 'a'.* no form", write, pd.DataFrame({"a": values}))
        self.refuses("'a' is repeated", toon.encode, pd.DataFrame([[1, 2]], columns=["a", "a"]))
        self.refuses("'1' is repeated", toon.encode, pd.DataFrame([[1, 2]], columns=[1, "1"]))
        self.refuses("both called 'a'", toon.encode, pd.DataFrame({"a": [1]}, pd.Index([2], name="a")))
        self.refuses("'x' of the Series is repeated", toon.encode, pd.Series([1, 2], ["x", "x"]))
        self.refuses("has no form", toon.encode, pd.DataFrame({"a": [1]}).groupby("a"))
        for write in toon.encode_to_toon, toon.encode_contexts_to_toon:
            self.refuses("to_pandas", write, pa.table({"content": ["x"]}))

    def test_an_index_is_kept_unless_it_only_numbers_the_rows(self):
        frame = pd.DataFrame({"a": [5, 3, 4]})
        self.assertEqual(toon.encode(frame.sort_values("a")), "[3]{a}:\n  3\n  4\n  5")
        self.assertEqual(toon.encode(frame.set_index("a", drop=False)), toon.encode(frame))
        self.assertEqual(toon.encode(pd.DataFrame({"a": [1]}, range(2024, 2025))), "[1]{index,a}:\n  2024,1")
        self.assertEqual(toon.encode(pd.DataFrame({"index": [1]}, ["x"])), "[1]{level_0,index}:\n  x,1")
        self.assertEqual(toon.decode(toon.encode(frame.describe()))[1], {"index": "mean", "a": 4})
        self.assertEqual((toon.encode(frame[:0]), toon.encode_to_toon(frame[:0])), ("[]", ""))

    def test_summaries_keep_their_labels(self):
        frame = pd.DataFrame({"team": ["a", "b", "a", None], "ok": [True, True, False, True], "n": [1, 2, 3, 4]})
        self.assertEqual(toon.encode(frame.team.value_counts(dropna=False)), "a: 2\nb: 1\nnull: 1")
        self.assertEqual(toon.encode_to_toon(frame.team.value_counts()), "[2]{team,count}:\n  a,2\n  b,1")
        self.assertEqual(toon.unpack(toon.pack({"sums": frame.groupby(["team", "ok"]).n.sum()})),
                         {"sums": {"a": {"false": 3, "true": 1}, "b": {"true": 2}}})
        self.assertEqual(toon.encode(frame.groupby("team").agg({"n": ["min", "max"]})),
                         "[2]{team,n.min,n.max}:\n  a,1,3\n  b,2,2")
        self.assertEqual(toon.decode(toon.encode(pd.cut(frame.n, [0, 3, 9]).value_counts())),
                         {"(0, 3]": 3, "(3, 9]": 1})
        self.assertEqual(toon.encode_to_toon([row for _, row in frame[:1].iterrows()], "n"), "[1]{n}:\n  1")

    def test_only_the_named_columns_need_a_form(self):
        self.assertEqual(toon.encode_to_toon(pd.DataFrame({"a": [b"x"], 7: [1]}), [7]), '[1]{"7"}:\n  1')
        self.refuses("no record has the field 'b'", toon.encode_to_toon, pd.DataFrame({"a": [1]}), ["b"])

    def test_a_frame_of_hits(self):
        frame = pd.DataFrame({"text": ["x", "y"], "score": np.array([0.5, 0.25], "f4")},
                             pd.Index(["a.md", "b.md"], name="source"))
        self.assertEqual(toon.encode_contexts_to_toon(frame),
                         "contexts[2]{path,content,score}:\n  a.md,x,0.5\n  b.md,y,0.25")
        self.assertEqual(toon.encode_contexts_to_toon(frame.reset_index().text),
                         toon.encode_contexts_to_toon(["x", "y"]))
        self.assertEqual(toon.encode_contexts_to_toon(frame[:0]), "")

    def test_scalars_and_arrays(self):
        for value, expected in [
            (np.array(["2024-01-01", "NaT"], "M8[ns]"), ["2024-01-01T00:00:00", None]),
            (np.array([["2024-02-29"]], "M8[D]"), [["2024-02-29"]]),
            (np.datetime64("2024-01-01T01:02"), "2024-01-01T01:02:00"),
            (np.datetime64("NaT", "s"), None),
            (np.timedelta64(1500, "ms"), "PT1.5S"),
            (pd.Timedelta(-1), "-PT0.000000001S"),
            (pd.Timestamp(1, tz="Asia/Kolkata"), "1970-01-01T05:30:00.000000001+05:30"),
            ([pd.NaT, pd.NA, np.ma.masked], [None] * 3),
            (np.ma.array([[1, 2]], mask=[[0, 1]]), [[1, None]]),
            ([np.float32(0.1), np.float16(0.1), np.uint64(2**64 - 1), np.True_], [0.1, 0.1, 2**64 - 1, True]),
            (np.array([(1, "2024-01-01")], [("a", "i4"), ("b", "M8[s]")]), [{"a": 1, "b": "2024-01-01T00:00:00"}]),
            ({np.int64(1): 2, pd.Timestamp("2024"): 3}, {"1": 2, "2024-01-01T00:00:00": 3}),
            (pd.Series(["b", None, "b"], dtype="category").unique(), ["b", None]),
            (pd.Series([1], [pd.Timestamp("2024", tz="UTC")]), {"2024-01-01T00:00:00+00:00": 1}),
            (pd.MultiIndex([[2**60 + 1], ["a"]], [[0, -1], [0, 0]]), [[2**60 + 1, "a"], [None, "a"]]),
            (pd.arrays.SparseArray([2**60 + 1], pd.arrays.SparseArray([0, 1]).sp_index, np.nan), [None, 2**60 + 1]),
            (pd.arrays.ArrowExtensionArray(pa.array([1, None], pa.time64("ns"))), ["00:00:00.000000001", None]),
            (pd.arrays.FloatingArray(np.array([np.nan, 1.0]), np.array([False, True])), [None, None]),
            (pd.Period("2024-01-01 05:00", "min"), "2024-01-01T05:00"),
        ]:
            self.assertEqual(toon.decode(toon.encode(value)), expected)
        self.refuses("no fixed length", toon.encode, np.timedelta64(1, "M"))
        self.refuses("no form", toon.encode, np.array([math.inf], "f4"))


if __name__ == "__main__":
    unittest.main()

#!/usr/bin/env python3
"""TOON from Python, over libtoon. toon_utils(3) is the manual.

Keywords are the long options of the commands, with underscores for hyphens. Any number of threads
may call these functions at once.
"""
from __future__ import annotations

import ctypes as c
import dataclasses
import datetime
import enum
import functools
import json
import math
import os
import re
import shutil
import subprocess
import sys
import uuid
import warnings
from decimal import Decimal
from typing import Any, Callable, Iterable, Mapping, Optional

__all__ = ["encode", "decode", "pack", "unpack", "count", "fit", "read_reply", "reply_prompt",
           "encode_to_toon", "encode_contexts_to_toon", "TOONConverter", "FACT_SCHEMA",
           "ToonError", "ToonWarning"]

FACT_SCHEMA = {"title": 30, "summary": 40, "source": 15, "tags": 20, "relevance_score": 8}
_TABLE_MARK = "# extracted_facts"
_ParseFloat = Optional[Callable[[str], Any]]


class ToonError(ValueError):
    """Bad input or a bad option. `line` and `column` count from 1, and are 0 without a place."""

    def __init__(self, reason: str, line: int = 0, column: int = 0, hint: str = "") -> None:
        super().__init__(reason, line, column, hint)
        self.reason, self.line, self.column, self.hint = reason, line, column, hint

    def __str__(self) -> str:
        place = f"line {self.line}, column {self.column}: " if self.line else ""
        return place + self.reason + (f" ({self.hint})" if self.hint else "")


class ToonWarning(UserWarning):
    """Something was dropped or changed, and the call went on."""


# The C library: these mirror toon.h and toon_prompt.h.

class _Error(c.Structure):
    _fields_ = [("status", c.c_int), ("system_error", c.c_int), ("line", c.c_uint64),
                ("column", c.c_uint64), ("reason", c.c_char * 200), ("hint", c.c_char * 200),
                ("excerpt", c.c_char * 128), ("excerpt_length", c.c_uint8), ("caret", c.c_uint8)]


_Notice = c.CFUNCTYPE(None, c.c_void_p, c.POINTER(_Error))


class _Listener(c.Structure):
    _fields_ = [("notice", _Notice), ("context", c.c_void_p)]


class _Memory(c.Structure):
    _fields_ = [("bytes", c.c_char_p), ("length", c.c_size_t), ("offset", c.c_size_t)]


class _Source(c.Structure):
    _fields_ = [("read", c.c_void_p), ("seek", c.c_void_p), ("context", c.c_void_p)]


class _Option(c.Structure):
    _fields_ = [("name", c.c_char_p), ("value", c.c_char_p)]


class _EncodeOptions(c.Structure):
    _fields_ = [("delimiter", c.c_char), ("indent", c.c_uint8), ("slurp", c.c_bool),
                ("spec3", c.c_bool), ("name", c.c_char_p), ("listener", _Listener)]


class _DecodeOptions(c.Structure):
    _fields_ = [("indent", c.c_uint8), ("lenient", c.c_bool), ("spec3", c.c_bool),
                ("expand_paths", c.c_bool), ("refuse_foreign", c.c_bool), ("name", c.c_char_p),
                ("layout", c.c_int), ("listener", _Listener)]


_EINPUT, _EIO, _ENOMEM, _COMPACT, _MAX_INDENT = 1, 4, 5, 1, 64


def _command(name: str) -> str | None:
    here = os.path.dirname(os.path.realpath(__file__))
    installed = here.endswith("/share/toon-tools/python")
    beside = here + ("/../../../bin" if installed else "/../build/bin")
    folders = [os.environ.get("TOON_BIN"), beside, os.environ.get("PATH")]
    return shutil.which(name, path=os.pathsep.join(filter(None, folders)))


@functools.lru_cache(maxsize=None)
def _library() -> c.CDLL:
    name = "libtoon.1.dylib" if sys.platform == "darwin" else "libtoon.so.1"
    command = _command("toon-encode")
    folder = command and os.path.dirname(os.path.realpath(command))
    beside = [f"{folder}/../{name}", f"{folder}/../lib/{name}"] if folder else []
    library = c.CDLL(next((path for path in beside if os.path.exists(path)), name))
    for call in ("encode_buffer", "decode_buffer", "counter_new", "pack", "unpack", "fit",
                 "read_reply", "reply_prompt"):
        getattr(library, f"toon_{call}").restype = c.c_void_p
    library.toon_memory_source.restype = _Source
    library.toon_tokenizer_find.restype = c.c_bool
    return library


def _warn(message: str) -> None:
    """Names the line of the caller. With no registry, a loss is told each time that it happens."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals is globals():
        frame = frame.f_back
    warnings.warn_explicit(message, ToonWarning, frame.f_code.co_filename, frame.f_lineno,
                           frame.f_globals.get("__name__"))


class _Call:
    """What one call into the library reads and writes."""

    def __init__(self, text: str | bytes = b"") -> None:
        self.input = _utf8(text)
        self.memory = _Memory(self.input, len(self.input))
        self.length, self.error = c.c_size_t(), _Error()
        heard: list[str] = []
        self.heard = heard
        self.listener = _Listener(
            _Notice(lambda _, found: heard.append(found[0].reason.decode(errors="replace"))))

    def check(self) -> None:
        error = self.error
        reason = error.reason.decode(errors="replace")
        if error.status == _ENOMEM:
            raise MemoryError(reason)
        if error.status == _EIO:
            raise OSError(error.system_error, reason)
        if error.status:
            # A warning on the way may be the cause.
            hint = error.hint.decode(errors="replace") or "".join(self.heard[-1:])
            raise ToonError(reason, error.line, error.column, hint)

    def finish(self, address: int | None) -> str:
        self.check()
        text = _take_text(address, self.length.value)
        for note in self.heard:
            _warn(note)
        return text

    def convert(self, function: Any, options: c.Structure) -> str:
        return self.finish(function(self.input, c.c_size_t(len(self.input)), c.byref(self.length),
                                    c.byref(options), c.byref(self.error)))

    def start(self, function: Any, options: Mapping[str, Any], *more: Any) -> Any:
        return function(_library().toon_memory_source(c.byref(self.memory)), c.byref(self.length),
                        _options(options), *more, c.byref(self.error))

    def run(self, function: Any, options: Mapping[str, Any]) -> str:
        return self.finish(self.start(function, options, c.byref(self.listener)))


def _take_text(address: int | None, length: int = -1) -> str:
    try:
        return c.string_at(address or 0, length).decode()
    finally:
        _library().free(c.c_void_p(address))


def _utf8(text: str | bytes) -> bytes:
    """A lone surrogate goes through, for the library to name its place."""
    if not isinstance(text, (str, bytes, bytearray, memoryview)):
        raise ToonError(f"expected text, not a {type(text).__name__}")
    return text.encode(errors="surrogatepass") if isinstance(text, str) else bytes(text)


def _c_string(text: str) -> bytes:
    data = _utf8(text)
    if b"\0" in data:
        raise ToonError("an option cannot hold U+0000")
    return data


def _spell(name: str, value: Any) -> str | None:
    """An option's value as a command would get it, or None for an empty list."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, (str, int, float, os.PathLike)):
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


def _options(keywords: Mapping[str, Any]) -> c.Array[_Option]:
    given = []
    for name, value in keywords.items():
        if value is None or value is False:
            continue
        option = _c_string(name.replace("_", "-"))
        if value is True:
            given.append(_Option(option, None))
        elif (text := _spell(name, value)) is not None:
            given.append(_Option(option, _c_string(text)))
    return (_Option * (len(given) + 1))(*given)


def _tokenizer(name: str | None) -> str:
    return name or os.environ.get("TOON_TOKENIZER") or "o200k_base"


def _layout(indent: int, spec: int | str, name: str | None) -> dict[str, Any]:
    if indent not in range(1, _MAX_INDENT + 1):
        raise ToonError(f"indent takes a whole number from 1 to {_MAX_INDENT}, not {indent!r}")
    if not re.fullmatch(r"[34](\.\d)?", str(spec)):
        raise ToonError(f"spec takes 3 or 4, not {spec!r}")
    return {"indent": indent, "spec3": str(spec)[0] == "3",
            "name": None if name is None else _c_string(name)}


# Values to JSON, and back.

def _plain(item: Any) -> Any:
    if isinstance(item, Mapping):
        return dict(item)
    if dataclasses.is_dataclass(item):
        return {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}
    if hasattr(item, "model_dump"):
        return item.model_dump(mode="json")
    if hasattr(item, "tolist"):
        return item.tolist()
    if isinstance(item, (datetime.date, datetime.time)):
        return item.isoformat()
    if isinstance(item, (uuid.UUID, os.PathLike)):
        return str(item)
    raise TypeError(f"a {type(item).__name__} has no form in JSON")


def _dump(value: Any, plain: Callable[[Any], Any] = _plain) -> str:
    # json writes no number from text, so a Decimal passes through it as a marked string.
    mark = ""

    def convert(item: Any) -> Any:
        nonlocal mark
        if isinstance(item, Decimal):
            mark = mark or os.urandom(16).hex()
            return f"{mark}{item}"
        return plain(item)

    try:
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=convert)
    except RecursionError:
        raise ToonError("the value is nested too deeply for Python's json") from None
    except TypeError as error:
        raise ToonError(str(error)) from None
    return re.sub(f'"{mark}([^"]*)"', r"\1", text) if mark else text


def _finite(text: str) -> float:
    if math.isinf(float(text)):
        raise ToonError(f"{text} is too large for a float", hint="pass parse_float=Decimal")
    return float(text)


def _load(text: str, parse_float: _ParseFloat = None) -> Any:
    try:
        return json.loads(text, parse_float=parse_float or (_finite if "e+" in text else None))
    except RecursionError:
        raise ToonError("the value is nested too deeply for Python's json") from None


def _schema_text(schema: Any) -> str | None:
    if hasattr(schema, "model_json_schema"):
        schema = schema.model_json_schema()
    return schema if schema is None or isinstance(schema, str) else _dump(schema)


# The commands, as functions.

def encode(value: Any, *, delimiter: str = ",", indent: int = 2, name: str | None = None,
           spec: int | str = 4) -> str:
    """TOON for a value, with no final newline."""
    mark = {"comma": ",", "tab": "\t", "pipe": "|"}.get(delimiter, delimiter)
    if mark not in (",", "\t", "|"):
        raise ToonError(f"delimiter takes comma, tab or pipe, not {delimiter!r}")
    call = _Call(_dump(value))
    options = _EncodeOptions(mark.encode(), listener=call.listener, **_layout(indent, spec, name))
    return call.convert(_library().toon_encode_buffer, options)


def decode(text: str | bytes, *, indent: int = 2, name: str | None = None, spec: int | str = 4,
           no_strict: bool = False, force: bool = False, expand_paths: bool = False,
           parse_float: _ParseFloat = None) -> Any:
    """The value of some TOON."""
    call = _Call(text)
    options = _DecodeOptions(lenient=no_strict, expand_paths=expand_paths, refuse_foreign=not force,
                             layout=_COMPACT, listener=call.listener, **_layout(indent, spec, name))
    result = call.convert(_library().toon_decode_buffer, options)
    if "(=" in result and re.search(r'[" ]\(=[a-z][^"]*\)":', result):
        _warn("this looks like packed TOON; unpack() restores the data")
    return _load(result, parse_float)


def pack(value: Any, *, tokenizer: str | None = None, **options: Any) -> str:
    """A value in the fewest tokens, for a prompt. What a budget drops is a ToonWarning."""
    options["tokenizer"] = _tokenizer(tokenizer)
    return _Call(_dump(value)).run(_library().toon_pack, options)


def unpack(text: str | bytes, *, parse_float: _ParseFloat = None, **options: Any) -> Any:
    """The value that `pack` was given."""
    options.update(compact=True, lines=None)
    return _load(_Call(text).run(_library().toon_unpack, options), parse_float)


def count(text: str | bytes, *, tokenizer: str | None = None) -> int:
    """The tokens of a text."""
    library, call, kind, tokens = _library(), _Call(text), c.c_int(), c.c_uint64()
    name = _tokenizer(tokenizer)
    if not library.toon_tokenizer_find(_c_string(name), c.byref(kind)):
        raise ToonError(f"no tokenizer or model is called {name!r}",
                        hint="there are o200k_base, cl100k_base, claude-3 and claude-4.7")
    counter = c.c_void_p(library.toon_counter_new(kind, c.byref(call.error)))
    if counter:
        library.toon_count_buffer(counter, call.input, c.c_size_t(len(call.input)),
                                  c.byref(tokens), c.byref(call.error))
        library.toon_counter_free(counter)
    call.check()
    return tokens.value


def fit(text: str | bytes, max_tokens: int | None = None, *, tokenizer: str | None = None,
        **options: Any) -> str:
    """Any output within a budget of tokens. The text itself says what was left out."""
    options.update(max_tokens=max_tokens, tokenizer=_tokenizer(tokenizer))
    return _Call(text).run(_library().toon_fit, options)


def read_reply(text: str | bytes, schema: Any = None, *, report: dict[str, Any] | None = None,
               parse_float: _ParseFloat = None, **options: Any) -> Any:
    """The value in a model's reply. Each loss is a ToonWarning, unless `report` is there to be
    filled in, as it is on failure too."""
    options.update(schema=_schema_text(schema), compact=True, lines=None)
    call, address = _Call(text), c.c_void_p()
    result = call.start(_library().toon_read_reply, options, None, c.byref(address))
    written = json.loads(_take_text(address.value)) if address else {"notes": []}
    losses = [note for note in written["notes"] if note["kind"] != "repair"]
    if report is None:
        call.heard += [f"line {note['line']}: {note['message']}" for note in losses]
    else:
        report.update(written)
    if losses and not call.error.line and call.error.status == _EINPUT:
        reason = call.error.reason.decode(errors="replace")
        raise ToonError(f"{reason}: {losses[0]['message']}", losses[0]["line"], 1)
    return _load(call.finish(result), parse_float)


def reply_prompt(schema: Any) -> str:
    """The instructions that make a model write a reply for this schema."""
    call, options = _Call(), _options({"schema": _schema_text(schema)})
    return call.finish(
        _library().toon_reply_prompt(c.byref(call.length), options, c.byref(call.error)))


def _as_record(item: Any) -> Any:
    """For the tables any object will do, by its keys or else its public attributes."""
    if hasattr(item, "_asdict"):
        return item._asdict()
    try:
        return _plain(item)
    except TypeError:
        if hasattr(item, "keys"):
            return dict(item)
        if isinstance(item, enum.Enum):
            return item.value
        if not hasattr(item, "__dict__") and not hasattr(item, "__slots__"):
            raise
    names = [*getattr(item, "__dict__", ()), *dir(item)]
    values = ((name, getattr(item, name, None)) for name in names if name[0] != "_")
    return {name: value for name, value in values if not callable(value)}


def _check_list(items: Any) -> None:
    if isinstance(items, (str, bytes)) or not isinstance(items, Iterable):
        raise ToonError(f"expected a list, not a {type(items).__name__}")


def encode_to_toon(data: Iterable[Any], fields: Iterable[str] | None = None, **options: Any) -> str:
    """A table of these fields, or of all. A missing one is null, and one that is nested is JSON."""
    _check_list(data)
    try:
        records = [dict(_as_record(item)) for item in data]
    except (TypeError, ValueError):
        raise ToonError("a table takes records, such as dicts") from None
    known = dict.fromkeys(key for record in records for key in record)
    columns = fields.split(",") if isinstance(fields, str) else list(fields or known)
    for field in columns:
        if records and field not in known:
            raise ToonError(f"no record has the field {field!r}", hint=f"they have {list(known)}")

    def cell(value: Any) -> Any:
        if value is None or isinstance(value, (str, int, float)):
            return value
        text = _dump(value, _as_record)
        return text if text[0] in "[{" else _load(text, Decimal)

    return encode([{field: cell(record.get(field)) for field in columns} for record in records],
                  **options)


def _as_hit(hit: Any) -> Any:
    """toon-pack would take a path and a text in a pair for two texts."""
    if isinstance(hit, tuple) and hasattr(hit, "_asdict"):
        return hit._asdict()
    if isinstance(hit, tuple) and sum(isinstance(part, str) for part in hit) > 1:
        raise ToonError("nothing tells which part of a tuple is the text", hint="use a dict")
    return hit


def encode_contexts_to_toon(contexts: Iterable[Any], *, tokenizer: str | None = None,
                            **options: Any) -> str:
    """The `contexts` table of a retriever's hits, with no fence and no final newline."""
    _check_list(contexts)
    hits = contexts if isinstance(contexts, Mapping) else [_as_hit(hit) for hit in contexts]
    options = {"name": "contexts", **options, "rag": True, "format": "toon",
               "tokenizer": _tokenizer(tokenizer)}
    fenced = _Call(_dump(hits, _as_record)).run(_library().toon_pack, options)
    return fenced[fenced.index("\n") + 1:fenced.rindex("\n", 0, -1)]


# The fact table. Facts are no part of libtoon, so the commands read and write it.

def _run(name: str, text: str | bytes, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    command = _command(name)
    if command is None:
        raise FileNotFoundError(f"cannot find {name}; set TOON_BIN")
    done = subprocess.run([command, "--facts", *arguments], input=_utf8(text), capture_output=True)
    if done.returncode not in (0, 1):
        raise OSError(f"{name} failed: {done.stderr.decode(errors='replace').strip()}")
    return done


def _convert_facts(name: str, text: str | bytes, *arguments: str) -> str:
    done = _run(name, text, *arguments)
    said = re.findall(r"^\S+: <stdin>(?::(\d+):(\d+))?: (?!note: )(?:warning: )?(.*)",
                      done.stderr.decode(errors="replace"), re.MULTILINE)
    if done.returncode:
        line, column, reason = said[0] if said else (0, 0, done.stderr.decode(errors="replace"))
        raise ToonError(reason, int(line or 0), int(column or 0))
    for _, _, reason in said:
        _warn(reason)
    return done.stdout.decode()


def _as_fact(entry: Any, number: int, scored: bool = True) -> Any:
    """Older entries keep their text and tags under other names, and may have no score."""
    if not isinstance(entry, Mapping):
        return entry
    fact = dict(entry)

    def take(*names: str) -> Any:
        return next((fact.pop(name) for name in names if fact.get(name)), None)

    if not fact.get("summary"):
        older = [take(name) for name in ("problem_solved", "what_worked", "insight")]
        fact["summary"] = " ".join(_as_text(text) for text in older if text) or fact.get("title")
    fact["title"] = fact.get("title") or fact["summary"]
    fact["source"] = take("source", "url")
    fact["tags"] = take("tags", "key_concepts", "keywords")
    if scored and fact.get("relevance_score") is None:
        _warn(f"fact {number} has no relevance_score, so 0 stands for it")
        fact["relevance_score"] = 0
    return fact


def _as_text(value: Any) -> str:
    if isinstance(value, (list, tuple)):
        return ", ".join(map(_as_text, value))
    return "" if value is None else value if isinstance(value, str) else _dump(value)


def _write_cell(value: Any) -> str:
    text = _as_text(value)
    if isinstance(value, (list, tuple)) and any("," in _as_text(item) for item in value):
        _warn("the table cannot carry a comma in an item of a list, which splits there")
    if "\n" in text or "\r" in text:
        _warn("the table cannot carry a line break, so a space stands for it")
    return re.sub(r"\r\n?|\n", " ", text).replace("|", "\\|")


def _write_other_table(entries: Iterable[Mapping[str, Any]], columns: list[str]) -> str:
    facts = [{**entry, **_as_fact(entry, number, "relevance_score" in columns)}
             for number, entry in enumerate(entries, 1)]
    for column in columns:
        if facts and not any(column in fact for fact in facts):
            _warn(f"no fact has the field {column!r}")
    rows = [" | ".join(_write_cell(fact.get(column)) for column in columns) for fact in facts]
    if not all(map(str.strip, rows)):
        raise ToonError("a table of one column cannot carry an empty cell")
    return "\n".join([_TABLE_MARK, " | ".join(map(_write_cell, columns)), *rows]) + "\n"


def _read_cell(column: str, cell: str) -> Any:
    if column == "tags":
        return [tag.strip() for tag in cell.split(",") if tag.strip()]
    return (float(cell) if cell else None) if column == "relevance_score" else cell


def _read_other_table(text: str | bytes, columns: list[str]) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = []
    for number, line in enumerate(_utf8(text).decode("utf-8-sig").split("\n"), 1):
        cells = [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line)]
        is_rule = len(rows) == 1 and all(re.fullmatch(":?---+:?", cell) for cell in cells)
        if is_rule or not line.strip() or not rows and line.strip() == _TABLE_MARK:
            continue
        try:
            if len(cells) != len(columns) or not rows and cells != columns:
                raise ValueError(f"expected the columns {' | '.join(columns)}")
            rows.append(dict(zip(columns, map(_read_cell, columns, cells))) if rows else {})
        except ValueError as error:
            raise ToonError(str(error), number, 1) from None
    if not rows:
        raise ToonError("the text holds no table")
    return rows[1:]


class TOONConverter:
    """The fact table of fact-table(5). A `schema` names other columns. No cell is ever cut."""

    FACT_SCHEMA = FACT_SCHEMA

    @staticmethod
    def json_to_toon(facts: Iterable[Mapping[str, Any]],
                     schema: Mapping[str, int] | None = None) -> str:
        if schema and list(schema) != list(FACT_SCHEMA):
            return _write_other_table(facts, list(schema))
        entries = [_as_fact(entry, number) for number, entry in enumerate(facts, 1)]
        return _convert_facts("toon-encode", _dump(entries))

    @staticmethod
    def toon_to_json(text: str | bytes,
                     schema: Mapping[str, int] | None = None) -> list[dict[str, Any]]:
        """All the facts, or a ValueError."""
        if schema and list(schema) != list(FACT_SCHEMA):
            return _read_other_table(text, list(schema))
        return list(_load(_convert_facts("toon-decode", text, "--whole")))

    @staticmethod
    def validate(text: str | bytes) -> tuple[bool, list[str]]:
        """Whether the table needs no mending, and if it does, why."""
        done = _run("toon-validate", text, "--json")
        findings = map(json.loads, done.stdout.splitlines())
        errors = [str(ToonError(found["message"], found["line"], found["column"]))
                  for found in findings if found["severity"] == "error"]
        return done.returncode == 0, errors


def main(arguments: list[str]) -> int:
    if len(arguments) != 2 or arguments[0] != "validate":
        print("usage: toon_utils.py validate TEXT", file=sys.stderr)
        return 2
    try:
        valid, errors = TOONConverter.validate(os.fsencode(arguments[1]))
    except OSError as error:
        print(f"toon_utils.py: {error}", file=sys.stderr)
        return 3
    for message in errors:
        print("".join(ch if ch.isprintable() else ascii(ch)[1:-1] for ch in message))
    return 0 if valid else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

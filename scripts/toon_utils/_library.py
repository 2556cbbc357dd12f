"""libtoon through ctypes. The structures mirror toon.h and toon_prompt.h."""
from __future__ import annotations

import ctypes as c
import functools
import json
from typing import Any, Mapping

from ._errors import ToonError, warn
from ._locations import find_library
from ._options import spell_options, utf8
from ._stack import with_large_stack

EINPUT, _EIO, _ENOMEM = 1, 4, 5
JSON_COMPACT, JSON_ASCII = 1, 3
MAX_INDENT = 64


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


class EncodeOptions(c.Structure):
    _fields_ = [("delimiter", c.c_char), ("indent", c.c_uint8), ("slurp", c.c_bool), ("spec3", c.c_bool),
                ("lenient", c.c_bool), ("name", c.c_char_p), ("listener", _Listener)]


class DecodeOptions(c.Structure):
    _fields_ = [("indent", c.c_uint8), ("lenient", c.c_bool), ("spec3", c.c_bool),
                ("expand_paths", c.c_bool), ("refuse_foreign", c.c_bool), ("name", c.c_char_p),
                ("layout", c.c_int), ("listener", _Listener)]


@functools.lru_cache(maxsize=None)
def library() -> c.CDLL:
    loaded = c.CDLL(find_library())
    for call in ("encode_buffer", "decode_buffer", "counter_open", "pack", "pack_with_report", "unpack", "fit",
                 "read_reply", "reply_prompt"):
        getattr(loaded, f"toon_{call}").restype = c.c_void_p
    loaded.toon_memory_source.restype = _Source
    return loaded


def option_array(keywords: Mapping[str, Any]) -> c.Array[_Option]:
    given = [_Option(*option) for option in spell_options(keywords)]
    return (_Option * (len(given) + 1))(*given)


# Decodes in place, where string_at would first copy.
_decode_utf8 = c.PYFUNCTYPE(c.py_object, c.c_void_p, c.c_ssize_t, c.c_char_p)(("PyUnicode_DecodeUTF8", c.pythonapi))


class Call:
    """What one call into the library reads and writes. Places in JSON that the caller never saw are not told."""

    def __init__(self, text: str | bytes = b"", *, has_places: bool = True) -> None:
        self.input, self.has_places = utf8(text), has_places
        self.memory = _Memory(self.input, len(self.input))
        self.length, self.error = c.c_size_t(), _Error()
        heard: list[str] = []
        self.heard = heard
        self.listener = _Listener(_Notice(lambda _, found: heard.append(found[0].reason.decode(errors="replace"))))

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
            line, column = (error.line, error.column) if self.has_places else (0, 0)
            raise ToonError(reason, line, column, hint)

    def finish(self, address: int | None) -> str:
        """Frees the result, and returns its text."""
        try:
            self.check()
            text: str = _decode_utf8(address, self.length.value, None)
        finally:
            library().free(c.c_void_p(address))
        for note in self.heard:
            warn(note)
        return text

    def invoke(self, function: Any, *arguments: Any) -> Any:
        return with_large_stack(function, *arguments, c.byref(self.error))

    def convert(self, function: Any, options: c.Structure) -> str:
        return self.finish(self.invoke(function, self.input, c.c_size_t(len(self.input)), c.byref(self.length),
                                       c.byref(options)))

    def start(self, function: Any, options: Mapping[str, Any], *more: Any) -> Any:
        return self.invoke(function, library().toon_memory_source(c.byref(self.memory)), c.byref(self.length),
                           option_array(options), c.byref(self.listener), *more)

    def start_with_report(self, function: Any, options: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
        address = c.c_void_p()
        result = self.start(function, options, c.byref(address))
        try:
            return result, json.loads(c.string_at(address)) if address else {}
        finally:
            library().free(address)

    def run(self, function: Any, options: Mapping[str, Any]) -> str:
        return self.finish(self.start(function, options))

"""toon-pack, toon-count and toon-fit, as functions."""
from __future__ import annotations

import ctypes as c
import os
from typing import Any, Iterable, Mapping, Union

from . import _pandas, _pydantic
from ._library import Call, library
from ._options import c_string
from ._records import Hits, as_list
from ._values import ParseFloat, finite_float, from_json, to_json

Tokenizer = Union[str, "os.PathLike[str]", None]


def _tokenizer(name: Tokenizer) -> bytes:
    return os.fsencode(name or os.environ.get("TOON_TOKENIZER") or "o200k_base")


def pack(value: Any, *, tokenizer: Tokenizer = None, report: dict[str, Any] | None = None, **options: Any) -> str:
    """A value in the fewest tokens, for a prompt. What a budget drops is a ToonWarning, unless `report` is there
    to be filled in."""
    options["tokenizer"] = _tokenizer(tokenizer)
    hits = Hits(value) if options.get("rag") else None
    if hits and not options.get("format") and os.environ.get("USE_TOON_FORMAT", "").lower() in ("false", "0"):
        options["format"] = "text"
    call = Call(hits.json if hits else to_json(value), has_places=False)
    if report is None:
        packed = call.run(library().toon_pack, options)
    else:
        address, written = call.start_with_report(library().toon_pack_with_report, options)
        report.update(written)
        packed = call.finish(address)
    if hits:
        hits.check(packed)
    return packed


def encode_contexts_to_toon(contexts: Iterable[Any], *, tokenizer: Tokenizer = None, **options: Any) -> str:
    """The `contexts` table of a retriever's hits, with no fence and no final newline."""
    is_whole = (isinstance(contexts, Mapping) or _pandas.is_frame(contexts) or _pandas.is_series(contexts)
                or _pydantic.is_model(contexts))
    hits: Any = contexts if is_whole else as_list(contexts)
    is_empty = not _pydantic.is_model(hits) and len(hits) == 0
    options = {"name": "contexts", **options, "rag": True, "format": "toon"}
    fenced = pack([] if is_empty else hits, tokenizer=tokenizer, **options)
    return "" if is_empty else fenced[fenced.index("\n") + 1:fenced.rindex("\n", 0, -1)]


def unpack(text: str | bytes, *, parse_float: ParseFloat = None, **options: Any) -> Any:
    """The value that `pack` was given."""
    options.update(compact=True, lines=None)
    return from_json(Call(text).run(library().toon_unpack, options), parse_float or finite_float)


def count(text: str | bytes, *, tokenizer: Tokenizer = None) -> int:
    """The tokens of a text."""
    call, tokens = Call(text), c.c_uint64()
    counter = c.c_void_p(call.invoke(library().toon_counter_open, c_string(_tokenizer(tokenizer))))
    try:
        call.check()
        call.invoke(library().toon_count_buffer, counter, call.input, c.c_size_t(len(call.input)), c.byref(tokens))
    finally:
        library().toon_counter_free(counter)
    call.check()
    return tokens.value


def fit(text: str | bytes, max_tokens: int | None = None, *, tokenizer: Tokenizer = None, **options: Any) -> str:
    """Any output within a budget of tokens. The text itself says what was left out."""
    options.update(max_tokens=max_tokens, tokenizer=_tokenizer(tokenizer))
    return Call(text).run(library().toon_fit, options)

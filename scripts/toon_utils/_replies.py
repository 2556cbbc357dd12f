"""A model's reply to data, and the instructions that ask for it."""
from __future__ import annotations

import ctypes as c
from decimal import Decimal
from typing import Any, Mapping, TypeVar, get_origin, overload

from ._errors import ToonError
from ._library import EINPUT, Call, library, option_array
from ._options import utf8
from ._pydantic import adapt
from ._values import ParseFloat, finite_float, from_json, to_json

_Model = TypeVar("_Model")


def _is_type(schema: Any) -> bool:
    """Whether it takes Pydantic to make a schema of it."""
    if hasattr(schema, "model_json_schema"):  # Annotated lends it from the model inside
        return hasattr(schema, "__pydantic_core_schema__") or get_origin(schema) is not None
    return not (schema is None or isinstance(schema, (str, bytes, bool, Mapping)))


def _schema_text(schema: Any) -> Any:
    schema = schema.model_json_schema() if hasattr(schema, "model_json_schema") else schema
    return schema if schema is None or isinstance(schema, (str, bytes)) else to_json(schema)


def _read_json(text: str | bytes, schema: Any, report: dict[str, Any] | None, options: dict[str, Any]) -> str:
    options.update(schema=_schema_text(schema), compact=True, lines=None)
    call = Call(text)
    result, written = call.start_with_report(library().toon_read_reply, options)
    losses = [note for note in written.get("notes", ()) if note["kind"] != "repair"]
    call.heard[:] = [f"line {note['line']}: {note['message']}" for note in losses if report is None and result]
    if report is not None:
        report.update(written)
    if losses and not call.error.line and call.error.status == EINPUT:
        reason = call.error.reason.decode(errors="replace")
        cause = "" if losses[0]["kind"] == "error" else f": {losses[0]['message']}"
        raise ToonError(reason + cause, losses[0]["line"], 1, call.error.hint.decode(errors="replace"))
    return call.finish(result)


def _float_or_decimal(text: str) -> float | Decimal:
    return float(text) if Decimal(repr(float(text))) == Decimal(text) else Decimal(text)


def _read_scalar(text: str | bytes, schema: Any, report: dict[str, Any] | None, options: dict[str, Any]) -> str:
    """A reply that is just the value needs no field."""
    bare = utf8(text).strip()
    is_bare = bare and not any(byte in bare for byte in b"\n:<`")
    return _read_json(b"value: " + bare if is_bare else text, schema, report, options)[len('{"value":'):-1]


def read_reply(text: str | bytes, schema: Any = None, *, report: dict[str, Any] | None = None,
               parse_float: ParseFloat = None, **options: Any) -> Any:
    """The value in a model's reply. Each loss that `partial` allows is a ToonWarning, unless `report` is there
    to be filled in, as it is on failure too."""
    if not _is_type(schema):
        return from_json(_read_json(text, schema, report, options), parse_float or finite_float)
    adapted = adapt(schema)
    value = (_read_scalar if adapted.is_scalar else _read_json)(text, adapted.schema, report, options)
    has_decimals = adapted.schema != adapted.exact_schema
    return from_json(value, parse_float or (_float_or_decimal if has_decimals else finite_float))


@overload
def read_model(text: str | bytes, type: type[_Model], *, report: dict[str, Any] | None = None,
               **options: Any) -> _Model: ...


@overload
def read_model(text: str | bytes, type: Any, *, report: dict[str, Any] | None = None, **options: Any) -> Any: ...


def read_model(text: str | bytes, type: Any, *, report: dict[str, Any] | None = None, **options: Any) -> Any:
    """A model's reply as a validated instance of any type that Pydantic's TypeAdapter takes."""
    if not _is_type(type):
        raise ToonError("read_model takes a type", hint="read_reply takes a JSON Schema")
    adapted = adapt(type)
    value = (_read_scalar if adapted.is_scalar else _read_json)(text, adapted.exact_schema, report, options)
    # Pydantic would make a float infinite.
    from_json(value, finite_float)
    return adapted.adapter.validate_json(value)


def reply_prompt(schema: Any) -> str:
    """The instructions that make a model write a reply for this schema or type."""
    call, options = Call(), option_array({"schema": _schema_text(adapt(schema).schema if _is_type(schema) else schema)})
    return call.finish(call.invoke(library().toon_reply_prompt, c.byref(call.length), options))

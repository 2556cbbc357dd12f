"""Pydantic's models as values, and its types as schemas. It is imported only for a type that needs it."""
from __future__ import annotations

import functools
import importlib
import math
from typing import Any, NamedTuple

from ._errors import ToonError

_NUMBER = r"^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$"


def is_model(item: Any) -> bool:
    return hasattr(type(item), "model_dump")


def _is_beyond_pydantic(value: Any) -> bool:
    """Whether its JSON would refuse the value, or change it without a word."""
    if type(value) in (str, int, bool) or value is None:
        return False
    if isinstance(value, float):
        return math.isinf(value)
    if isinstance(value, dict):
        key_types = set(map(type, value))
        odd_keys = len(key_types) > 1 or key_types != {str} and any(map(_is_beyond_pydantic, value))
        return odd_keys or any(map(_is_beyond_pydantic, value.values()))
    if isinstance(value, (list, tuple, set, frozenset)):
        return any(map(_is_beyond_pydantic, value))
    return type(value).__module__.startswith(("numpy", "pandas"))


def convert(model: Any) -> Any:
    """The model's own JSON, in which it hides its secrets, but for fields that only we can write."""
    fields = model.model_dump()
    if not _is_beyond_pydantic(fields):
        return model.model_dump(mode="json")
    if getattr(model, "__pydantic_root_model__", False) or not isinstance(fields, dict):
        return fields
    ours = {name: value for name, value in fields.items() if _is_beyond_pydantic(value)}
    written = {**model.model_dump(mode="json", exclude=set(ours)), **ours}
    return {**{name: None for name in fields if name in written}, **written}


class Adapted(NamedTuple):
    adapter: Any
    schema: dict[str, Any]
    exact_schema: dict[str, Any]  # with text for each Decimal, whose number Pydantic would read as a float
    is_scalar: bool  # both schemas then ask for it as the one field `value`


def _is_scalar(schema: dict[str, Any], definitions: dict[str, Any]) -> bool:
    schema = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    if "anyOf" in schema:
        return all(_is_scalar(branch, definitions) for branch in schema["anyOf"])
    return schema.get("type") not in ("object", "array") and not schema.keys().isdisjoint(("type", "enum", "const"))


def _as_field(schema: dict[str, Any]) -> dict[str, Any]:
    definitions = schema.pop("$defs", {})
    return {"type": "object", "properties": {"value": schema}, "required": ["value"], "additionalProperties": False,
            "$defs": definitions}


def _adapt(kind: Any) -> Adapted:
    try:
        pydantic = importlib.import_module("pydantic")
        adapter_class = pydantic.TypeAdapter
    except (ImportError, AttributeError):
        raise ToonError(f"{kind!r} is no JSON Schema, and a type needs Pydantic 2",
                        hint="pip install 'pydantic>=2'") from None
    generator = type("DecimalsAsText", (pydantic.json_schema.GenerateJsonSchema,),
                     {"decimal_schema": lambda self, schema: {"type": "string", "pattern": _NUMBER}})
    try:
        adapter = kind if isinstance(kind, adapter_class) else adapter_class(kind)
        schema, exact = adapter.json_schema(), adapter.json_schema(schema_generator=generator)
    except pydantic.PydanticUserError as error:
        raise ToonError(f"Pydantic has no schema for {kind!r}: {error.message}") from error
    if _is_scalar(schema, schema.get("$defs", {})):
        return Adapted(adapter, _as_field(schema), _as_field(exact), True)
    return Adapted(adapter, schema, exact, False)


@functools.lru_cache(maxsize=128)
def _adapt_once(kind: Any, spelling: str) -> Adapted:
    return _adapt(kind)


def adapt(kind: Any) -> Adapted:
    """A schema takes milliseconds to make, so it is kept. Unions in another order are equal, yet differ."""
    kind = type(kind) if is_model(kind) else kind
    try:
        hash(kind)
    except TypeError:
        return _adapt(kind)
    return _adapt_once(kind, repr(kind))

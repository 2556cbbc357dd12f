"""JSON whose numbers are int or Decimal, so that no digit is rounded."""
import json
from decimal import Decimal
from typing import Any


def number(text: str) -> int | Decimal:
    """JSON Schema counts 3.0 as an integer, and jsonschema knows that only of int and float."""
    value = Decimal(text)
    return int(value) if value == value.to_integral_value() else value


def parse(text: bytes) -> Any:
    return json.loads(text, parse_float=number)


def dump(value: Any, indent: str | None = None, margin: str = "\n") -> str:
    if isinstance(value, Decimal):
        return format(value, "f")
    if not value or not isinstance(value, (dict, list)):
        return json.dumps(value, ensure_ascii=False)
    inner = margin + (indent or "")
    if isinstance(value, dict):
        brackets = "{}"
        parts = [f"{dump(key)}: {dump(item, indent, inner)}" for key, item in value.items()]
    else:
        brackets = "[]"
        parts = [dump(item, indent, inner) for item in value]
    if indent is None:
        return brackets[0] + ",".join(parts) + brackets[1]
    return brackets[0] + inner + f",{inner}".join(parts) + margin + brackets[1]


def same(left: Any, right: Any) -> bool:
    """Equality in which true is not 1."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(left[key], right[key]) for key in left)
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    return isinstance(left, bool) == isinstance(right, bool) and left == right

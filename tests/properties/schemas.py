"""Random JSON Schemas in the subset that --schema reads, each with a maker of values it accepts."""
from collections.abc import Callable
from decimal import Decimal
from random import Random
from typing import Any, NamedTuple

from documents import AWKWARD_STRINGS, PLAIN_KEYS, WORDS

LETTERS = "abZé東🙂"
# Beyond 2^53 a double cannot tell a bound from its neighbour.
INTEGER_BOUNDS = [-5, 0, 1, 100, 2**53 + 1]
NUMBER_BOUNDS = [Decimal("-1.5"), Decimal("0"), Decimal("0.1"), Decimal("99.95")]
BARE_TYPES = [{"type": name} for name in ["string", "integer", "number", "boolean"]]
ENUMS: list[list[Any]] = [["low", "high"], ["open", "Open", "on hold"], [1, 2, 3], ["01", "1.0"]]


class Shape(NamedTuple):
    schema: dict[str, Any]
    make: Callable[[], Any]


class SchemaMaker:
    """With `plain`, only values that a Markdown cell can hold without doubt."""

    def __init__(self, rng: Random, plain: bool) -> None:
        self.rng = rng
        self.plain = plain
        self.definitions: dict[str, Any] = {}

    def one_of(self, schema: dict[str, Any], values: list[Any]) -> Shape:
        return Shape(schema, lambda: self.rng.choice(values))

    def some(self, keywords: dict[str, Any]) -> dict[str, Any]:
        return {key: bound for key, bound in keywords.items() if self.rng.random() < 0.7}

    def numeric(self) -> Shape:
        kind, bounds, step = self.rng.choice([("integer", INTEGER_BOUNDS, 1),
                                              ("number", NUMBER_BOUNDS, Decimal("0.25"))])
        low = self.rng.choice(bounds)
        high = low + 3 * step
        lower = self.rng.choice([{"minimum": low}, {"exclusiveMinimum": low - step}])
        upper = self.rng.choice([{"maximum": high}, {"exclusiveMaximum": high + step}])
        return self.one_of({"type": kind, **self.some(lower | upper)}, [low, low + step, high])

    def string(self) -> Shape:
        if self.rng.random() < 0.5:
            odd = ["007", "1.10", "a, b", "a | b"] if self.plain else AWKWARD_STRINGS
            return self.one_of({"type": "string"}, WORDS + odd)
        low = self.rng.randint(1, 3)
        schema = {"type": "string", **self.some({"minLength": low, "maxLength": low + 2})}
        return Shape(schema, lambda: "".join(
            self.rng.choices(LETTERS, k=self.rng.choice([low, low + 2]))))

    def choice(self) -> Shape:
        values = self.rng.choice(ENUMS)
        if self.rng.random() < 0.3:
            return self.one_of({"const": values[0]}, values[:1])
        return self.one_of({"enum": values}, values)

    def narrowed(self) -> Shape:
        return self.rng.choice([
            self.one_of({"type": "string", "pattern": "^[0-9]{3}$"}, ["007", "120"]),
            self.one_of({"type": "integer", "multipleOf": 15}, [0, -30, 45]),
            self.one_of({"allOf": [{"type": "integer"}, {"minimum": 2}, {"not": {"const": 3}}]}, [2, 4]),
            self.one_of({"type": "integer", "oneOf": [{"maximum": 5}, {"minimum": 3}]}, [1, 42])])

    def scalar(self) -> Shape:
        if self.rng.random() < 0.1:
            return self.one_of({"type": "boolean"}, [True, False])
        return self.rng.choice([self.numeric, self.string, self.choice, self.narrowed])()

    def union(self, depth: int) -> Shape:
        first = self.any(depth - 1)
        second = self.one_of({"type": "null"}, [None])
        if self.rng.random() < 0.4:
            second = self.any(depth - 1)
        schema = {"anyOf": [first.schema, second.schema]}
        if first.schema in BARE_TYPES and second.schema == {"type": "null"}:
            schema = self.rng.choice([schema, {"type": [first.schema["type"], "null"]}])
        return Shape(schema, lambda: self.rng.choice([first, second]).make())

    def array(self, item: Shape) -> Shape:
        low = self.rng.randint(1 if self.plain else 0, 2)
        schema = {"type": "array", "items": item.schema,
                  **self.some({"minItems": low, "maxItems": low + 2})}
        return Shape(schema, lambda: [item.make() for _ in range(self.rng.randint(low, low + 2))])

    def tuple_or_set(self, depth: int) -> Shape:
        if self.rng.random() < 0.3:
            return Shape({"type": "array", "items": {"type": "string"}, "uniqueItems": True},
                         lambda: self.rng.sample(WORDS, 3))
        items = [self.any(depth - 1) for _ in range(2)]
        schema = {"type": "array", "prefixItems": [item.schema for item in items],
                  **self.some({"minItems": 2, "items": False})}
        return Shape(schema, lambda: [item.make() for item in items])

    def tagged(self, depth: int) -> Shape:
        forms = [self.object({"kind": self.one_of({"const": tag}, [tag]), "id": self.any(depth - 1)})
                 for tag in ["cat", "dog"]]
        return Shape({"oneOf": [form.schema for form in forms]}, lambda: self.rng.choice(forms).make())

    def object(self, fields: dict[str, Shape]) -> Shape:
        required = [key for place, key in enumerate(fields)
                    if place == 0 or self.plain or self.rng.random() < 0.7]
        schema = {"type": "object", "required": required,
                  "properties": {key: shape.schema for key, shape in fields.items()},
                  **self.some({"additionalProperties": False, "description": "A thing."})}
        return Shape(schema, lambda: {key: shape.make() for key, shape in fields.items()
                                      if key in required or self.rng.random() < 0.6})

    def record(self, depth: int) -> Shape:
        names = self.rng.sample(PLAIN_KEYS, self.rng.randint(2, 4))
        return self.maybe_named(self.object({name: self.any(depth - 1) for name in names}))

    def mapping(self, item: Shape) -> Shape:
        return Shape({"type": "object", "additionalProperties": item.schema,
                      **self.some({"propertyNames": {"enum": PLAIN_KEYS}})},
                     lambda: {key: item.make() for key in self.rng.sample(PLAIN_KEYS, 2)})

    def maybe_named(self, shape: Shape) -> Shape:
        if self.rng.random() < 0.75:
            return shape
        name = f"Type{len(self.definitions)}"
        self.definitions[name] = shape.schema
        return Shape({"$ref": f"#/$defs/{name}"}, shape.make)

    def any(self, depth: int) -> Shape:
        roll = self.rng.random()
        if self.plain or depth < 0 or roll < 0.55:
            return self.maybe_named(self.scalar())
        if roll < 0.75:
            return self.rng.choice([self.union, self.union, self.tagged, self.tuple_or_set])(depth)
        if roll < 0.85:
            return self.array(self.any(depth - 1))
        if roll < 0.9:
            return self.mapping(self.any(depth - 1))
        return self.record(depth)

    def root(self) -> Shape:
        roll = self.rng.random()
        if roll < 0.25:
            shape = self.array(self.record(1))
        elif self.plain or roll < 0.6:
            shape = self.object({"items": self.array(self.record(1))})
        else:
            shape = self.record(3)
        definitions = {"$defs": self.definitions} if self.definitions else {}
        return Shape(shape.schema | definitions, shape.make)

"""Types as Pydantic's users write them, each with a task for a model.

With no argument, print their schemas and tasks. With `check`, read a JSON object of JSON texts by
the same names, and print Pydantic's objection to each, or null.
"""
import datetime as dt
import json
import sys
from decimal import Decimal
from enum import Enum, IntEnum
from ipaddress import IPv4Address
from typing import Annotated, Any, Literal, NamedTuple
from uuid import UUID

from pydantic import (AwareDatetime, BaseModel, ConfigDict, EmailStr, Field, HttpUrl,
                      StringConstraints, TypeAdapter, ValidationError, create_model)


def model(**fields: Any) -> Any:
    required = {name: kind if isinstance(kind, tuple) else (kind, ...)
                for name, kind in fields.items()}
    return create_model("Answer", **required)


class Colour(str, Enum):
    RED = "red"
    GREEN = "green"
    BLUE = "blue"


class Priority(IntEnum):
    LOW = 1
    HIGH = 2


class Address(BaseModel):
    street: str
    zip: str


class Cat(BaseModel):
    kind: Literal["cat"]
    lives: int


class Dog(BaseModel):
    kind: Literal["dog"]
    breed: str


class Section(BaseModel):
    title: str
    sections: list["Section"] = []


class Point(NamedTuple):
    x: float
    y: float


class Line(BaseModel):
    model_config = ConfigDict(extra="forbid")
    sku: str = Field(pattern=r"^[A-Z]{2}-\d{4}$")
    quantity: int = Field(gt=0)
    unit_price: Decimal = Field(alias="unitPrice")


Pet = Annotated[Cat | Dog, Field(discriminator="kind")]
Locale = Annotated[str, StringConstraints(pattern=r"^[a-z]{2}_[A-Z]{2}$")]

SHAPES: dict[str, tuple[Any, str]] = {
    "person": (model(name=str, age=int, member=bool), "Describe an invented library user."),
    "optional": (model(name=str, nickname=(str | None, None), age=(int | None, None)),
                 "Describe Ines Prado, 41, who has no nickname."),
    "reasoning": (model(reasoning=str, answer=str),
                  "Say how to undo a git commit: two paragraphs of reasoning, then a code block."),
    "rows": (list[model(city=str, country=str, population=int)],  # type: ignore[misc]
             "List eight large cities."),
    "enums": (model(colour=Colour, priority=Priority, status=Literal["open", "on hold"]),
              "Label an urgent ticket that waits for a customer."),
    "dates": (model(day=dt.date, starts=dt.time, created=dt.datetime, lasts=dt.timedelta),
              "Invent a meeting of an hour and a half."),
    "aware": (model(events=list[model(at=AwareDatetime, message=str)]),  # type: ignore[misc]
              "Invent five log events of a server in Berlin, with quotes and paths in them."),
    "contact": (model(id=UUID, email=EmailStr, site=HttpUrl, host=IPv4Address),
                "Invent a customer's account."),
    "order": (model(lines=list[Line], total=Decimal),
              "Invent an order of four lines, one of them a laptop at $1,299.00."),
    "bounds": (model(score=(float, Field(ge=0, le=1, description="How sure you are")),
                     minutes=(int, Field(multiple_of=15)), title=(str, Field(max_length=30))),
               "Estimate the work of repainting a door."),
    "tuple": (model(best=tuple[str, int], corner=Point, rest=tuple[int, ...]),
              "Invent a game's best player and score, a place on its map, and other scores."),
    "pairs": (model(pairs=list[tuple[str, float]]), "Give five elements and their atomic weights."),
    "set": (model(tags=set[str], colours=frozenset[Colour]), "Tag a photograph of a forest."),
    "tagged": (model(pet=Pet), "Describe a beagle."),
    "tagged-list": (model(pets=list[Pet]), "Describe two cats and two dogs."),
    "union": (model(id=int | str, to=Address | str, cc=list[str] | str),
              "Address parcel A-17 to an invented street in 01067 Dresden, and copy two people."),
    "nested": (model(name=str, home=Address, work=(Address | None, None)),
               "Describe a retired person in Boston, 02134."),
    "dict": (model(rooms=dict[str, str]), "Describe the chat channels #general, #dev and #ops."),
    "enum-keys": (model(counts=dict[Colour, int]), "Count the colours: red, red, blue, green."),
    "pattern-keys": (model(greetings=dict[Locale, str]), "Say good morning in four locales."),
    "dict-of-models": (dict[str, Address], "Give invented addresses for three offices."),
    "any": (model(tool=str, arguments=dict[str, Any], meta=dict[str, Any]),
            "Call a search tool with a query, a limit and two sites. There is no metadata."),
    "tree": (Section, "Outline a short guide to bread, three levels deep."),
    "matrix": (model(matrix=list[list[int]]), "Give a magic square of order 3."),
    "rows-with-lists": (list[model(dish=str, vegan=bool, steps=list[str])],  # type: ignore[misc]
                        "Give three quick recipes."),
    "strings": (list[str], "Give five shell one-liners, some with pipes."),
}


def objection(name: str, text: str) -> str | None:
    try:
        TypeAdapter(SHAPES[name][0]).validate_json(text)
    except ValidationError as error:
        return str(error)
    return None


if sys.argv[1:] == ["check"]:
    json.dump({name: objection(name, text) for name, text in json.load(sys.stdin).items()},
              sys.stdout)
else:
    json.dump({name: {"schema": TypeAdapter(kind).json_schema(), "task": task}
               for name, (kind, task) in SHAPES.items()}, sys.stdout)

"""Pydantic and LangChain."""
import dataclasses
import datetime
import enum
import math
import sys
import unittest
import uuid
from decimal import Decimal
from typing import Annotated, Literal, Optional, TypedDict
from unittest import mock

import numpy as np
import pandas as pd
from langchain_core.documents import Document
from pydantic import BaseModel, ConfigDict, Field, SecretStr, TypeAdapter, ValidationError, field_serializer
from pydantic import field_validator

import toon_utils as toon
from case import Case

LONG = "12345678901234567.890123456789"


class Status(enum.Enum):
    PAID = "paid"


class Line(BaseModel):
    model_config = ConfigDict(strict=True)
    sku: str = Field(pattern="^[0-9]+$")
    price: Decimal = Field(gt=0)
    weight: float
    due: datetime.date
    status: Status
    refund: Optional[Decimal] = None

    @field_validator("sku")
    @classmethod
    def is_sold(cls, sku):
        if sku == "13":
            raise ValueError("not sold")
        return sku


class Cat(BaseModel):
    kind: Literal["cat"]
    lives: int


class Dog(BaseModel):
    kind: Literal["dog"]
    name: str = Field(alias="Name")


def lines(*rows):
    return "\n  ".join([f"lines[{len(rows)}]{{sku,price,weight,due,status,refund}}:", *rows])


class Reading(Case):
    def test_a_list_of_models_keeps_every_digit(self):
        as_json = f'[{{"sku":"007","price":{LONG},"weight":0.1,"due":"2026-01-02","status":"paid","refund":1.10}}]'
        for reply in lines(f"007,{LONG},0.1,2026-01-02,paid,1.10"), f"Here:\n```json\n{as_json}\n```":
            [line] = toon.read_model(reply, list[Line])
            self.assertEqual((line.sku, str(line.price), line.weight, line.due, line.status, str(line.refund)),
                             ("007", LONG, 0.1, datetime.date(2026, 1, 2), Status.PAID, "1.10"))
        for missing in "null", "":
            self.assertIsNone(toon.read_model(lines(f"1,2,3,2026-01-02,paid,{missing}"), list[Line])[0].refund)

    def test_read_reply_rounds_no_decimal_field(self):
        value = toon.read_reply(f"sku: 1\nprice: {LONG}\nweight: 0.1\ndue: 2026-01-02\nstatus: paid", Line)
        self.assertEqual((value["price"], value["weight"]), (Decimal(LONG), 0.1))

    def test_any_type_of_a_type_adapter(self):
        point = dataclasses.make_dataclass("Point", [("x", int), ("id", uuid.UUID)])
        pet = Annotated[Cat | Dog, Field(discriminator="kind")]
        for kind, reply, expected in [
            (point, f"x: 1\nid: {uuid.UUID(int=1)}", point(1, uuid.UUID(int=1))),
            (TypedDict("Row", {"zip": str}), "zip: 01067", {"zip": "01067"}),
            (dict[str, Decimal], "a: 1.50", {"a": Decimal("1.50")}),
            (Annotated[Cat, Field(description="A pet")], "kind: cat\nlives: 9", Cat(kind="cat", lives=9)),
            (set[int], "ids[2]: 1,2", {1, 2}),
            (tuple[int, str], '[1, "a"]', (1, "a")),
            (TypeAdapter(list[pet]), '[{"kind": "dog", "Name": "Rex"}]', [Dog(kind="dog", Name="Rex")]),
        ]:
            self.assertEqual(toon.read_model(reply, kind), expected)
            self.assertEqual(toon.reply_prompt(kind), toon.reply_prompt(
                (kind if isinstance(kind, TypeAdapter) else TypeAdapter(kind)).json_schema()))

    def test_a_scalar_is_asked_for_as_one_field(self):
        self.assertRegex(toon.reply_prompt(Literal["spam", "ham"]), "\nvalue: .*spam.*ham")
        for kind, text, expected in [(int, "42", 42), (str, "007", "007"), (Optional[Status], "paid", Status.PAID),
                                     (Optional[bool], "null", None), (Decimal, LONG, Decimal(LONG))]:
            for reply in text, f"Sure:\n```toon\nvalue: {text}\n```":
                self.assertEqual(toon.read_model(reply, kind), expected)
        for reply in "eggs", "", "I think so.":
            self.assertRaises(toon.ToonError, toon.read_model, reply, Literal["spam", "ham"])

    def test_a_reply_that_is_not_valid_raises(self):
        good = "1,2,3,2026-01-02,paid,null"
        for row in "13,2,3,2026-01-02,paid,null", "1,-2,3,2026-01-02,paid,null":
            self.assertRaises(ValidationError, toon.read_model, lines(good, row), list[Line])
        self.refuses("too large", toon.read_model, lines("1,2,1e400,2026-01-02,paid,null"), list[Line])
        damaged, report = lines(good, "1,two,3,2026-01-02,paid,null"), {}
        self.assertEqual(self.refuses("price", toon.read_model, damaged, list[Line]).line, 3)
        self.assertEqual(len(toon.read_model(damaged, list[Line], partial=True, report=report)), 1)
        self.assertEqual(report["dropped"], 1)

    def test_a_type_that_cannot_be_used_is_named(self):
        self.refuses("no schema for <class 'case.Case'>", toon.reply_prompt, Case)
        self.refuses("takes a type", toon.read_model, "a: 1", {"type": "object"})
        with mock.patch.dict(sys.modules, pydantic=None):
            self.refuses("needs Pydantic 2", toon.read_model, "[1]: 1", list[bool])


class Writing(Case):
    def test_a_model_hides_what_it_hides_in_its_own_json(self):
        class User(BaseModel):
            model_config = ConfigDict(arbitrary_types_allowed=True)
            score: np.float32
            key: SecretStr
            card: str
            password: str = Field(exclude=True)

            @field_serializer("card", when_used="json")
            def mask(self, card):
                return card[-1:]

        user = User(score=np.float32(0.1), key="k", card="1234", password="p")
        self.assertEqual(toon.encode(user), 'score: 0.1\nkey: **********\ncard: "4"')

    def test_metadata_follows_the_same_rules_as_any_value(self):
        def metadata(**values):
            return toon.decode(toon.encode(Document("x", metadata=values)))["metadata"]

        self.assertEqual(metadata(a=pd.NaT, b=np.int64(3), c=pd.Timestamp(1)),
                         {"a": None, "b": 3, "c": "1970-01-01T00:00:00.000000001"})
        self.refuses("no form", metadata, a=math.inf)
        self.refuses("duplicate", metadata, a={1: "x", "1": "y"})

    def test_the_report_says_which_documents_were_kept(self):
        hits = [(Document(f"text {n} " * 20, metadata={"source": f"{n}.md"}), np.float32(score))
                for n, score in enumerate([0.2, 0.9, 0.1, 0.8])]
        report = {}
        packed = toon.pack(hits, rag=True, max_tokens=170, report=report)
        self.assertEqual(report["kept"], [1, 3])
        self.assertEqual([f"{n}.md" in packed for n in range(4)], [False, True, False, True])


if __name__ == "__main__":
    unittest.main()

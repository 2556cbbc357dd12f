"""The fact table. Facts are no part of libtoon, so the commands read and write it."""
from __future__ import annotations

import dataclasses
import json
import os
import subprocess
import tempfile
from typing import Any, Iterable, Mapping

from . import _fact_columns, _pandas
from ._entries import as_fact
from ._errors import ToonError, warn
from ._locations import find_command
from ._options import utf8
from ._records import as_list
from ._values import from_json, to_json

FACT_SCHEMA = {"title": 30, "summary": 40, "source": 15, "tags": 20, "relevance_score": 8}


@dataclasses.dataclass
class TOONField:
    """A cell of the fact table, with its column's width."""

    name: str
    value: str
    max_width: int = 30


def _run(name: str, text: str | bytes, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    command = find_command(name)
    if command is None:
        raise FileNotFoundError(f"cannot find {name}; set TOON_BIN")
    done = subprocess.run([command, "--facts", *arguments], input=utf8(text), capture_output=True)
    if done.returncode not in (0, 1):
        raise OSError(f"{name} failed: {done.stderr.decode(errors='replace').strip()}")
    return done


def write_table(facts: list[Any]) -> tuple[str, list[str]]:
    """The table, and the command's warnings."""
    done = _run("toon-encode", to_json(facts, check=True))
    said = done.stderr.decode(errors="replace").splitlines()
    if done.returncode:
        raise ToonError("\n".join(said))
    return done.stdout.decode(), said


def read_table(text: str | bytes) -> tuple[list[dict[str, Any]], list[str]]:
    """The facts, and the repairs."""
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "report.json")
        done = _run("toon-decode", text, "--whole", "--report", path)
        with open(path, "rb") as file:
            notes = json.load(file)["notes"]
    if done.returncode:
        cause = next(note for note in notes if note["kind"] != "repair")
        raise ToonError(cause["message"], cause["line"], 1 if cause["line"] else 0)
    return from_json(done.stdout.decode(), None), [note["message"] for note in notes]


def _other_columns(schema: Mapping[str, int] | None) -> list[str]:
    return list(schema) if schema and list(schema) != list(FACT_SCHEMA) else []


def _either(text: str | bytes | None, toon_str: str | bytes | None) -> bytes:
    if text is not None and toon_str is None:
        return utf8(text)
    if text is None and toon_str is not None:
        return utf8(toon_str)
    raise ToonError("expected text, either as text or as toon_str")


class TOONConverter:
    """The fact table of fact-table(5). A `schema` names other columns. No cell is ever cut."""

    FACT_SCHEMA = FACT_SCHEMA

    @staticmethod
    def json_to_toon(facts: Iterable[Mapping[str, Any]], schema: Mapping[str, int] | None = None) -> str:
        entries = from_json(to_json(facts), None) if _pandas.is_frame(facts) else as_list(facts)
        if not entries:
            return ""
        if columns := _other_columns(schema):
            return _fact_columns.write(entries, columns)
        table, losses = write_table([as_fact(entry, number) for number, entry in enumerate(entries, 1)])
        for loss in losses:
            warn(loss)
        return table

    @staticmethod
    def toon_to_json(text: str | bytes | None = None, schema: Mapping[str, int] | None = None, *,
                     toon_str: str | bytes | None = None) -> list[dict[str, Any]]:
        """All the facts, or a ValueError."""
        table = _either(text, toon_str)
        if not table:
            return []
        if columns := _other_columns(schema):
            return _fact_columns.read(table, columns)
        facts, repairs = read_table(table)
        for repair in repairs:
            warn(repair)
        return facts

    @staticmethod
    def validate(text: str | bytes | None = None, *, toon_str: str | bytes | None = None) -> tuple[bool, list[str]]:
        """Whether the table needs no mending, and if it does, why."""
        table = _either(text, toon_str)
        if not table.decode("utf-8-sig", "replace").strip():
            return False, ["the text holds no table"]
        done = _run("toon-validate", table, "--json")
        findings = map(json.loads, done.stdout.splitlines())
        errors = [str(ToonError(found["message"], found["line"], found["column"]))
                  for found in findings if found["severity"] == "error"]
        return done.returncode == 0, errors

"""A fact table with other columns than the commands know. It has one line a row, and is not mended."""
from __future__ import annotations

import re
from typing import Any, Iterable, Mapping

from ._entries import as_fact, as_text
from ._errors import ToonError, warn

_TABLE_MARK = "# extracted_facts"


def _write_cell(value: Any) -> str:
    text = as_text(value)
    if isinstance(value, (list, tuple)) and any("," in as_text(item) for item in value):
        warn("the table cannot carry a comma in an item of a list, which splits there")
    if "\n" in text or "\r" in text:
        warn("the table cannot carry a line break, so a space stands for it")
    return re.sub(r"\r\n?|\n", " ", text).replace("|", "\\|")


def write(entries: Iterable[Mapping[str, Any]], columns: list[str]) -> str:
    facts = [{**entry, **as_fact(entry, number, "relevance_score" in columns)}
             for number, entry in enumerate(entries, 1)]
    for column in columns:
        if facts and not any(column in fact for fact in facts):
            warn(f"no fact has the field {column!r}")
    rows = [" | ".join(_write_cell(fact.get(column)) for column in columns) for fact in facts]
    if not all(map(str.strip, rows)):
        raise ToonError("a table of one column cannot carry an empty cell")
    return "\n".join([_TABLE_MARK, " | ".join(map(_write_cell, columns)), *rows]) + "\n"


def _read_cell(column: str, cell: str) -> Any:
    if column == "tags":
        return [tag.strip() for tag in cell.split(",") if tag.strip()]
    return (float(cell) if cell else None) if column == "relevance_score" else cell


def read(text: bytes, columns: list[str]) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = []
    for number, line in enumerate(text.decode("utf-8-sig").split("\n"), 1):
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

"""The cuts in TOON that no reader can see, which toon-replies(7) lists under CAVEATS.

`lines` are those of the whole document as toon-encode wrote it, each with its newline.
"""
import re

from commands import is_valid_toon

KEY = rb'(?:"(?:[^"\\]|\\.)*"|[\w.]+)'
FIELD = re.compile(rb" *(?:- )?(" + KEY + rb")[:\[]")
PARTIAL_KEY = re.compile(rb' *(?:"(?:[^"\\]|\\.)*["\\]?|[\w.]*)')
TABLE_HEADER = re.compile(rb" *(?:- )?" + KEY + rb"?\[\d+:?[|\t]?\]\{.*\}:\n")
LIST_ITEM = re.compile(rb" *-[ \n]")
INDENT = 2


def indent_of(line: bytes) -> int:
    return len(line) - len(line.lstrip(b" "))


def end_of_block(lines: list[bytes], first: int) -> int:
    return next((at for at in range(first + 1, len(lines))
                 if indent_of(lines[at]) <= indent_of(lines[first])), len(lines))


def rows_under(lines: list[bytes], header: int) -> range:
    """Not the header's block, since a list item's other fields follow the rows of its first."""
    end = header + 1
    while end < len(lines) and indent_of(lines[end]) == indent_of(lines[header + 1]):
        end += 1
    return range(header + 1, end)


def is_last_row(lines: list[bytes], at: int) -> bool:
    return any(TABLE_HEADER.fullmatch(lines[header]) and rows_under(lines, header)[-1] == at
               for header in range(at))


def outer_items(lines: list[bytes]) -> list[range]:
    items: list[range] = []
    for at, line in enumerate(lines):
        if LIST_ITEM.match(line) and not (items and at in items[-1]):
            items.append(range(at, end_of_block(lines, at)))
    return items


def keys_of(item: list[bytes]) -> set[bytes]:
    own = [line for line in item[1:]
           if indent_of(line) == indent_of(item[0]) + INDENT and not LIST_ITEM.match(line)]
    return {field[1] for field in map(FIELD.match, [item[0], *own]) if field}


def leaves_plausible_item(lines: list[bytes], kept: int) -> bool:
    """The kept lines end within a list's last item, or one with all the keys of the one before."""
    items = outer_items(lines)
    item = next((item for item in items if item.start < kept < item.stop), None)
    if item is None:
        return False
    if not any(other.start == item.stop for other in items):
        return True
    return any(keys_of(lines[other.start:other.stop]) <= keys_of(lines[item.start:kept])
               for other in items if other.stop == item.start)


def leaves_no_trace(lines: list[bytes], left: bytes, fenced: bool, uncounted: int | None) -> bool:
    """`left` runs from the document's start to the cut. Line `uncounted` had N for its count."""
    at = left.count(b"\n")
    if at >= len(lines):
        return not fenced and is_valid_toon(b"".join(lines) + left.split(b"\n", len(lines))[-1])
    partial = left.rpartition(b"\n")[2]
    if not partial.strip() and leaves_plausible_item(lines, at):
        return True
    if lines[at:at + 1] == [partial + b"\n"] and leaves_plausible_item(lines, at + 1):
        return True
    if fenced:
        return False
    if partial and is_last_row(lines, at):
        return True
    if uncounted is not None and at in rows_under(lines, uncounted):
        return True
    before = b"".join(lines[:at])
    return is_valid_toon(before + partial) or bool(
        PARTIAL_KEY.fullmatch(partial) and is_valid_toon(before))

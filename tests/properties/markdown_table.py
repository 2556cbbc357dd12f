"""Records as a Markdown table."""
from typing import Any

from exact_json import dump


def cell(value: Any) -> str:
    return (value if isinstance(value, str) else dump(value)).replace("|", "\\|")


def markdown_table(rows: list[dict[str, Any]]) -> str:
    columns = list(dict.fromkeys(key for row in rows for key in row))
    lines = [columns, ["---"] * len(columns)]
    lines += [[cell(row.get(key, "")) for key in columns] for row in rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)

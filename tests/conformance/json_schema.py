"""Try --schema on the JSON Schema Test Suite: json_schema.py FILE...

Each case's schema and data are placed inside a field. It fails if valid data is changed, or if any
result is one that the schema rejects. toon-decode is the one on PATH.
"""
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from decimal import Decimal
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator

DATA_KEYWORDS = {"const", "enum", "default", "examples"}


def moved(schema: Any, key: str = "") -> Any:
    """With its references pointing into the field. Under an $id they are relative to that."""
    if isinstance(schema, list):
        return [moved(item, key) for item in schema]
    if isinstance(schema, dict) and key not in DATA_KEYWORDS and not isinstance(schema.get("$id"), str):
        return {name: moved(member, name) for name, member in schema.items()}
    if key == "$ref" and isinstance(schema, str) and re.match("#(/|$)", schema):
        return "#/properties/v" + schema[1:]
    return schema


def exact(value: Any) -> Any:
    """Python takes True for 1."""
    if isinstance(value, dict):
        return {key: exact(member) for key, member in value.items()}
    if isinstance(value, list):
        return [exact(item) for item in value]
    return (value,) if isinstance(value, bool) else Decimal(repr(value)) if isinstance(value, float) else value


def outcome(schema: Any, case: dict[str, Any], path: Path) -> str:
    path.write_text(json.dumps({"type": "object", "required": ["v"], "properties": {"v": moved(schema)}}))
    done = subprocess.run(["toon-decode", "--schema", path], input=json.dumps({"v": case["data"]}) + "\n",
                          capture_output=True, text=True)
    if done.returncode == 2:
        cause = re.search(r"keyword '(.*?)'|(\$ref|pattern)", done.stderr)
        return f"schema refused: {cause[1] or cause[2] if cause else done.stderr}"
    if done.returncode == 1:
        return "valid, refused" if case["valid"] else "invalid, refused"
    done.check_returncode()
    value = json.loads(done.stdout)["v"]
    if exact(value) == exact(case["data"]):
        return "valid, read" if case["valid"] else "WRONG: accepted"
    if case["valid"]:
        return "WRONG: changed"
    mended = done.stderr and Draft202012Validator(schema).is_valid(value)
    return "invalid, mended with a note" if mended else "WRONG: mended"


def main() -> int:
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for file in map(Path, sys.argv[1:]):
            for group in json.loads(file.read_text()):
                for case in group["tests"]:
                    result = outcome(group["schema"], case, Path(folder, "schema.json"))
                    tally[result] += 1
                    if result.startswith(("WRONG", "valid, refused", "invalid, mended")):
                        print(f"{result}: {file.name}: {group['description']}: {json.dumps(case['data'])}")
    for result, count in sorted(tally.items()):
        print(f"{count:5} {result}")
    refused = sum(count for result, count in tally.items() if result.startswith("schema"))
    print(f"{tally.total()} cases, of which {refused} have a schema that is refused")
    return 1 if not tally or any(result.startswith("WRONG") for result in tally) else 0


if __name__ == "__main__":
    sys.exit(main())

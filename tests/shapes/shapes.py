"""Read a model's replies for the schemas that Pydantic and Zod write, and let each library judge.

replies.json holds what a model wrote at its first try, given only each task and its --prompt. To
try another, write the prompts with --prompts, and pass a folder of its NAME.txt as --replies.
The commands are those on PATH. MODULES holds Zod, and this Python has Pydantic.
"""
import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
LIBRARIES = {"pydantic": [sys.executable, "-B", str(HERE / "pydantic_shapes.py")],
             "zod": ["node", str(HERE / "zod_shapes.mjs")]}


def output(argv: list[str], text: str = "") -> str:
    return subprocess.run(argv, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def decode(schema: Any, option: str, reply: str = "") -> subprocess.CompletedProcess[str]:
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(schema, file)
        file.flush()
        return subprocess.run(["toon-decode", "--schema", file.name, option], input=reply,
                              capture_output=True, text=True)


def tokens(text: str) -> int:
    return int(output(["toon-count"], text.strip()).split()[0])


def compare(title: str, pairs: list[tuple[str, str]]) -> None:
    toon, compact = (sum(tokens(pair[side]) for pair in pairs) for side in (0, 1))
    print(f"{title}, {len(pairs)}: {toon} tokens against {compact} of compact JSON, "
          f"a saving of {1 - toon / max(compact, 1):.1%}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prompts", type=Path)
    parser.add_argument("--replies", type=Path)
    options = parser.parse_args()
    replies = ({path.stem: path.read_text() for path in options.replies.glob("*.txt")} if options.replies
               else json.loads((HERE / "replies.json").read_text()))
    passed: list[tuple[str, str]] = []
    tried = 0
    for library, command in LIBRARIES.items():
        results = {}
        for shape, about in json.loads(output(command)).items():
            name = f"{library}-{shape}"
            prompt, read = decode(about["schema"], "--prompt"), decode(about["schema"], "-c", replies[name])
            tried += 1
            if options.prompts:
                (options.prompts / f"{name}.txt").write_text(f"{about['task']}\n\n{prompt.stdout}")
            if prompt.returncode or read.returncode:
                print(f"{name}: {prompt.stderr}{read.stderr}")
            else:
                results[shape] = read.stdout
        for shape, objection in json.loads(output([*command, "check"], json.dumps(results))).items():
            if objection:
                print(f"{library}-{shape}: {objection}")
            else:
                passed.append((replies[f"{library}-{shape}"], results[shape]))
    print(f"{len(passed)} of {tried} replies are read, and pass their library's validation")
    compare("all", passed)
    compare("with rows in a table", [pair for pair in passed if "}:\n  " in pair[0]])
    return 0 if len(passed) == tried else 1


if __name__ == "__main__":
    sys.exit(main())

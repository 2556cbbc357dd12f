"""Runs the benchmark suites: each suite_NAME.py beside this file, through its run(bench)."""
import argparse
import importlib
import tempfile
from pathlib import Path

from harness import Bench


def absolute(path: str) -> Path:
    return Path(path).resolve()


def main() -> None:
    known = sorted(p.stem.removeprefix("suite_") for p in Path(__file__).parent.glob("suite_*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    for folder in ("build", "modules", "vocab"):
        parser.add_argument(f"--{folder}", type=absolute, required=True)
    parser.add_argument("--suite", action="append", choices=known, help="default: all")
    parser.add_argument("--peer", action="append", default=[], metavar="NAME:DIRECTION=COMMAND",
                        help="DIRECTION is encode, decode or json; {} is the input, else stdin is")
    parser.add_argument("--chart", type=absolute, help="draw the conversion figures to this SVG")
    parser.add_argument("inputs", nargs="*", type=absolute, help="JSON files; default: generated")
    given = parser.parse_args()
    for name in given.suite or known:
        with tempfile.TemporaryDirectory() as work:
            bench = Bench(given.build, given.modules, given.vocab, Path(work), given.inputs,
                          given.peer, given.chart)
            importlib.import_module(f"suite_{name}").run(bench)


if __name__ == "__main__":
    main()

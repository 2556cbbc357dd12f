"""Check a property of reading on random replies: replies.py wrapped|cut|schema|text|facts

The commands are those on PATH. SEED picks other replies, and SCALE multiplies their number.
"""
import argparse
import importlib
import os
import random
import sys

from commands import Violation

PROPERTIES = ["wrapped", "cut", "schema", "text", "facts"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("property", choices=PROPERTIES)
    name = parser.parse_args().property
    seed = os.environ.get("SEED", "1")
    print(f"SEED={seed}", flush=True)
    # Imported by name, so that only the property that uses jsonschema needs it.
    module = importlib.import_module(f"property_{name}")
    rounds = round(module.ROUNDS * float(os.environ.get("SCALE", "1")))
    try:
        print(module.check(random.Random(seed), max(rounds, module.FEWEST_ROUNDS)))
    except Violation as violation:
        print(violation)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""knowledge-search(1), for hooks that call `python3 knowledge-search.py`."""
import os
import shutil
import sys


def main() -> int:
    here = os.path.dirname(os.path.realpath(__file__))
    folders = [os.environ.get("TOON_BIN"), here, f"{here}/../build/bin", os.environ.get("PATH")]
    command = shutil.which("knowledge-search", path=os.pathsep.join(filter(None, folders)))
    if command is None:
        print("knowledge-search.py: cannot find knowledge-search; set TOON_BIN", file=sys.stderr)
        return 3
    os.execv(command, [command, *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())

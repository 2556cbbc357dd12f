"""Where the commands and the library are."""
from __future__ import annotations

import os
import shutil
import sys

_PACKAGE = os.path.dirname(os.path.realpath(__file__))
_LIBRARY = "libtoon.1.dylib" if sys.platform == "darwin" else "libtoon.so.1"


def _own_commands() -> str:
    parent = os.path.dirname(_PACKAGE)
    # In PREFIX/share/toon-tools/python, or PREFIX/lib/pythonX.Y/site-packages.
    if parent.endswith(("/share/toon-tools/python", "/site-packages", "/dist-packages")):
        return f"{parent}/../../../bin"
    # From pip install --target, or in a checkout.
    return f"{parent}/bin" if os.path.exists(f"{_PACKAGE}/{_LIBRARY}") else f"{parent}/../build/bin"


def find_command(name: str) -> str | None:
    folders = [os.environ.get("TOON_BIN"), _own_commands(), os.environ.get("PATH")]
    return shutil.which(name, path=os.pathsep.join(filter(None, folders)))


def find_library() -> str:
    """The wheel's own, the one beside the commands, or a name for the system's loader."""
    folders = [_PACKAGE]
    if command := find_command("toon-encode"):
        prefix = os.path.dirname(os.path.dirname(os.path.realpath(command)))
        folders += [prefix, f"{prefix}/lib"]
    return next(filter(os.path.exists, (f"{folder}/{_LIBRARY}" for folder in folders)), _LIBRARY)

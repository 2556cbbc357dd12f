"""Has the Makefile build what the wheel holds, and fetch the vocabularies for the sdist."""
from __future__ import annotations

import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class MakeHook(BuildHookInterface):  # type: ignore[type-arg]  # older releases are not generic
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.stage = tempfile.TemporaryDirectory()
        stage, included = Path(self.stage.name), build_data["force_include"]
        if self.target_name == "sdist":
            self.run("make", "-s", "vocabularies")
            for pattern in "vocab/*.tiktoken", "claude-vocab/*.json":
                for path in Path(self.root, "build/tables").glob(pattern):
                    included[str(path)] = f"vocab/{path.name}"
        elif version == "editable":
            self.run("make", "-s")
        else:
            self.run("scripts/release/wheel.sh", str(stage))
            data = f"toon_tools-{self.metadata.version}.data/data"
            for folder, place in (stage / "package", "toon_utils"), (stage / "prefix", data):
                files = (path for path in folder.rglob("*") if path.is_file())
                included.update({str(path): f"{place}/{path.relative_to(folder)}" for path in files})
            build_data.update(pure_python=False, tag=f"py3-none-{(stage / 'platform').read_text().strip()}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.stage.cleanup()

    def run(self, *command: str) -> None:
        subprocess.run(command, cwd=self.root, check=True)

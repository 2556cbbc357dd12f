"""Run the commands under test, and show a run that breaks a property."""
import subprocess
import tempfile
from dataclasses import dataclass
from typing import Any

from exact_json import dump, parse, same

HANG_SECONDS = 60


class Violation(Exception):
    pass


def run(argv: list[str], data: bytes) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(argv, input=data, capture_output=True, timeout=HANG_SECONDS)


def encode(value: Any, delimiter: str) -> str:
    done = run(["toon-encode", "-d", delimiter], dump(value).encode())
    done.check_returncode()
    return done.stdout.decode()


def is_valid_toon(text: bytes) -> bool:
    return run(["toon-decode"], text).returncode == 0


@dataclass
class Reading:
    reply: bytes
    schema: Any
    done: subprocess.CompletedProcess[bytes]

    @property
    def refused(self) -> bool:
        return self.done.returncode == 1

    @property
    def value(self) -> Any:
        return parse(self.done.stdout)

    def violation(self, why: str) -> Violation:
        lines = [why, f"command: {' '.join(self.done.args)}"]
        if self.schema is not None:
            lines.append(f"schema: {dump(self.schema)}")
        lines += [f"reply: {self.reply!r}",
                  self.reply.decode(errors="replace"),
                  f"status: {self.done.returncode}",
                  f"stdout: {self.done.stdout.decode(errors='replace').rstrip()}",
                  f"stderr: {self.done.stderr.decode(errors='replace').rstrip()}"]
        return Violation("\n".join(lines))

    def must_give(self, value: Any) -> None:
        if self.refused or not same(self.value, value):
            raise self.violation(f"expected {dump(value)}")


def read_reply(reply: bytes, options: list[str], schema: Any = None) -> Reading:
    argv = ["toon-decode", "--reply", "-c", *options]
    if schema is None:
        done = run(argv, reply)
    else:
        with tempfile.NamedTemporaryFile(suffix=".json", buffering=0) as file:
            file.write(dump(schema).encode())
            done = run([*argv, "--schema", file.name], reply)
    reading = Reading(reply, schema, done)
    if (done.returncode, bool(done.stdout)) not in [(0, True), (1, False)]:
        raise reading.violation("expected status 0 with output, or 1 with none")
    return reading

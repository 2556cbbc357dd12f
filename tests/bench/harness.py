"""What the benchmark suites share: where things are, timing a command, and printing a table."""
import os
import statistics
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MIB = 1 << 20
Command = Sequence[str | Path]


@dataclass(frozen=True)
class Result:
    seconds: float
    peak_mib: float


@dataclass(frozen=True)
class Bench:
    build: Path  # holds bin/ and tools/bench/
    modules: Path  # holds node_modules/ with the peers of tests/package.json
    vocab: Path
    work: Path  # a folder that is removed afterwards
    inputs: Sequence[Path] = ()  # JSON files that the user gave, in place of generated ones
    peers: Sequence[str] = ()  # further commands, as NAME:DIRECTION=COMMAND
    chart: Path | None = None
    shared: Path = ROOT.parent / "shared"  # may hold real texts

    def environment(self) -> dict[str, str]:
        """Our commands and the stand-in model come first on PATH, and HOME is temporary."""
        first = [ROOT / "tests/stand-ins", self.build / "bin", ROOT / "scripts"]
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("FACT_", "XDG_", "TOON_"))}
        path = os.pathsep.join([*map(str, first), os.environ["PATH"]])
        ours = {"TOON_BIN": self.build / "bin", "HOME": self.work, "TMPDIR": self.work}
        return {**kept, "PATH": path, **{name: str(folder) for name, folder in ours.items()}}

    def measure(self, command: Command, runs: int = 5, stdin: Path = Path(os.devnull)) -> Result:
        """Whole process, median of the runs, output discarded. Raises if the command fails."""
        timer = [self.build / "tools/bench/measure", str(runs), stdin]
        seconds, peak_kib = self.output([*timer, *command]).split()
        return Result(float(seconds), int(peak_kib) / 1024)

    def take_turns(self, jobs: Mapping[str, tuple[Command, Path]], runs: int = 1) -> dict[str, Result]:
        """Each job is a command and its stdin. Rounds make a busy spell slow them all alike."""
        rounds = [{name: self.measure(c, runs, stdin) for name, (c, stdin) in jobs.items()} for _ in range(11)]
        return {
            name: Result(statistics.median(r[name].seconds for r in rounds), max(r[name].peak_mib for r in rounds))
            for name in jobs
        }

    def output(self, command: Command) -> bytes:
        return subprocess.run(
            command, stdout=subprocess.PIPE, check=True, env=self.environment(), cwd=self.work
        ).stdout


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints Markdown, ready for README.md."""
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)

"""Both directions beside the peers, and the other ways in which the same data arrives."""
import json
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path

import chart
from harness import MIB, ROOT, Bench, Command, Result, print_table
from workloads import KINDS, write_workload


def peers(bench: Bench, source: Path, toon: Path) -> Iterator[tuple[str, Command, Path, int]]:
    """Each is a name, a command, its standard input and a number of runs."""
    reference = ["node", ROOT / "tests/bench/reference.mjs", bench.modules]
    for peer in bench.peers:
        label, command = peer.split("=", 1)
        given = toon if label.endswith(":decode") else source
        words = [word.replace("{}", str(given)) for word in shlex.split(command)]
        yield label.replace(":", " "), words, given, 5
    yield "cJSON", [bench.build / "tools/bench/cjson"], source, 3
    yield "jq", ["jq", "-c", ".", source], source, 1
    yield "reference encode", [*reference, "encode", source], source, 1
    yield "reference decode", [*reference, "decode", toon], toon, 1


def race(bench: Bench, source: Path, toon: Path) -> dict[str, Result | None]:
    results: dict[str, Result | None] = dict(bench.take_turns({
        "toon-encode": (["toon-encode", source], source),
        "toon-decode -c": (["toon-decode", "-c", toon], toon),
        "simdjson": ([bench.build / "tools/bench/simdjson", source], source),
    }))
    for name, command, stdin, runs in peers(bench, source, toon):
        try:
            results[name] = bench.measure(command, runs, stdin)
        except subprocess.CalledProcessError:
            results[name] = None
    return results


def describe(result: Result | None, simdjson: Result | None) -> str:
    if not result or not simdjson:
        return "fails"
    ratio = simdjson.seconds / result.seconds
    return f"{ratio:.{1 if ratio >= 1 else 2}f}× ({result.seconds:.3f} s, {result.peak_mib:.0f} MiB)"


def other_ways(bench: Bench, source: Path, toon: Path) -> dict[str, float]:
    """Speed against simdjson on the compact JSON of the same data."""
    pretty, lines = bench.work / "pretty.json", bench.work / "lines.jsonl"
    crlf = bench.work / "crlf.toon"
    bench.output(["toon-decode", "-o", pretty, toon])
    bench.output(["toon-decode", "-l", "-o", lines, toon])
    crlf.write_bytes(toon.read_bytes().replace(b"\n", b"\r\n"))
    ways: dict[str, tuple[Command, Path]] = {
        "simdjson": ([bench.build / "tools/bench/simdjson", source], source),
        "encode pretty JSON": (["toon-encode"], pretty),
        "encode JSON Lines": (["toon-encode", "-s"], lines),
        "encode a pipe": (["sh", "-c", "cat | toon-encode"], source),
        "decode to pretty JSON": (["toon-decode"], toon),
        "decode CRLF": (["toon-decode", "-c"], crlf),
        "decode a pipe": (["sh", "-c", "cat | toon-decode -c"], toon),
        "validate": (["toon-validate"], toon),
    }
    results = bench.take_turns(ways)
    simdjson = results.pop("simdjson").seconds
    return {name: simdjson / result.seconds for name, result in results.items()}


def start_up(bench: Bench) -> None:
    source, toon = bench.work / "tiny.json", bench.work / "tiny.toon"
    source.write_text(json.dumps({"id": 1, "tags": ["a", "b"]}))
    toon.write_bytes(bench.output(["toon-encode", source]))
    commands: list[tuple[str, Path]] = [
        ("cat", source), ("toon-encode", source), ("toon-decode", toon), ("toon-validate", toon)
    ]
    # Full paths, so that no command pays for a longer search of PATH.
    paths = {name: bench.output(["sh", "-c", f"command -v {name}"]).decode().strip() for name, _ in commands}
    results = bench.take_turns({name: ([paths[name], file], file) for name, file in commands}, 100)
    seconds = {name: result.seconds for name, result in results.items()}
    rows = [[name, f"{s * 1000:.2f}", f"{s / seconds['cat']:.2f}×"] for name, s in seconds.items()]
    print_table("A tiny document", ["command", "ms", "time against cat"], rows)


def run(bench: Bench) -> None:
    sources = bench.inputs or [write_workload(bench.work / f"{k.__name__}.json", k, 32) for k in KINDS]
    races, ways, speeds = {}, {}, {}
    toon = bench.work / "input.toon"
    for source in sources:
        bench.output(["toon-encode", "-o", toon, source])
        size = source.stat().st_size
        name = f"{source.stem}, {size / MIB:.0f} MiB"
        races[name] = race(bench, source, toon)
        ways[name] = other_ways(bench, source, toon)
        speeds[name] = {who: size / 1e6 / r.seconds for who, r in races[name].items() if r}
    first = next(iter(races))
    print_table(
        "Speed against simdjson", ["", *races],
        ([who, *(describe(r[who], r["simdjson"]) for r in races.values())] for who in races[first]),
    )
    print_table(
        "Other layouts and pipes, against simdjson on the compact file", ["", *ways],
        ([way, *(f"{w[way]:.1f}×" for w in ways.values())] for way in ways[first]),
    )
    start_up(bench)
    if bench.chart:
        chart.draw(bench.chart, "MB of JSON a second, whole process", speeds)

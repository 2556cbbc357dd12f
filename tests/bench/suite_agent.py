"""toon-mcp beside a direct connection, and toon-claude-shell beside one more shell."""
import json
import shlex
import shutil
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

from harness import Bench, print_table

SHELL_RUNS = 600


def through_sdk(bench: Bench, *arguments: str | Path) -> Any:
    settings = [f"BIN={bench.build / 'bin'}", f"MODULES={bench.modules}"]
    return json.loads(bench.output(["env", *settings, "node", Path(__file__).with_name("mcp.mjs"), *arguments]))


def payloads(bench: Bench) -> None:
    files = bench.inputs or sorted(bench.shared.glob("payloads/*.json"))
    if not files:
        return
    counts = through_sdk(bench, "tokens", *files)
    rows = []
    for name, indent in (("compact JSON", 0), ("indented JSON", 2)):
        pairs = [(row["proxied"], row["direct"]) for row in counts if row["indent"] == indent]
        mean = statistics.geometric_mean(ours / theirs for ours, theirs in pairs)
        rows.append([name, f"{mean:.3f}", f"{sum(pair[0] for pair in pairs) / sum(pair[1] for pair in pairs):.3f}"])
    print_table(f"Tokens through toon-mcp against a direct connection (o200k_base): {len(files)} payloads",
                ["the server sends", "geometric mean", "all together"], rows)


def proxy(bench: Bench) -> None:
    rows = [[name, f"{direct * 1e3:.0f}", f"{cats / direct:.2f}", f"{ours / direct:.2f}"]
            for name, (direct, cats, ours) in through_sdk(bench, "trips").items()]
    print_table("A call's round trip through the MCP SDK, against a direct connection",
                ["result", "direct µs", "cat each way", "toon-mcp"], rows)
    print_table("toon-mcp's memory", ["calls", "KiB"],
                [[f"{int(calls):,}", str(kib)] for calls, kib in through_sdk(bench, "memory").items()])


def prefix(bench: Bench) -> None:
    bash = shutil.which("bash") or "bash"
    environment = {**bench.environment(), "SHELL": bash}
    rows = []
    for name, command in (("a line", "echo passed"), ("5,000 lines, left whole", "seq 5000"),
                          ("50,000 lines, cut", "seq 50000")):
        line = f"eval {shlex.quote(command)} </dev/null && pwd -P >| cwd"
        ways = [[bash, "-c", line], [bash, "-c", '"$0" -c "$1"; exit', bash, line],
                [str(bench.build / "bin/toon-claude-shell"), line]]
        times: list[list[float]] = [[] for _ in ways]
        for turn in range(SHELL_RUNS):
            with open(bench.work / "output", "ab") as output:
                output.truncate(0)
                start = time.perf_counter()
                subprocess.run(ways[turn % len(ways)], stdout=output, stderr=output, check=True,
                               env=environment, cwd=bench.work)
                times[turn % len(ways)].append(time.perf_counter() - start)
        alone, shell, ours = (statistics.median(each) * 1e3 for each in times)
        rows.append([name, f"{alone:.2f}", f"{shell - alone:.2f}", f"{ours - alone:.2f}",
                     f"{(ours - alone) / (shell - alone):.2f}"])
    print_table("What is added to a line that bash runs",
                ["output", "bash ms", "one more bash ms", "toon-claude-shell ms", "share"], rows)


def run(bench: Bench) -> None:
    payloads(bench)
    proxy(bench)
    prefix(bench)

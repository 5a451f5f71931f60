"""Measures hashcut against ClickHouse, DuckDB, Polars, sort and DCSO's bloom, checks the answers, and prints ratios."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import peers
from answers import Match, read_answer
from ballast import memory_left
from chart import draw_chart
from measure import BenchmarkError, Run, describe_machine, measure, output_of, run_main, use_programs
from reconciling import reconciling_workloads
from report import markdown
from results import Entry, Result, Results
from workloads import GROUPS, Workload, all_workloads

HOPELESS = 1.25  # a peer is stopped at this multiple of the best peer's time
CLOSE = 1.1  # and within this one it gets all its runs
ROOT = Path(__file__).resolve().parents[2]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/benchmark/run", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"workloads, or groups of them ({', '.join(GROUPS)}); default: all")
    add("--list", action="store_true", help="print the workloads' names and commands")
    add("--data", type=Path, default=ROOT / "build-benchmark/data", metavar="FOLDER",
        help="where the inputs (28 GB) and results.json are kept")
    add("--peers", type=Path, default=ROOT / "build-benchmark/peers", metavar="FOLDER",
        help="has bin/duckdb, a bin/python with Polars and node_modules/chdb, or gets them")
    add("--hashcut", type=Path, default=ROOT / "build/hashcut", metavar="FILE")
    add("--side", choices=["both", "hashcut", "peers", "none"], default="both",
        help="what to run; the rest comes from results.json")
    add("--without", action="append", default=[], metavar="PEER", help="leave a peer out, such as sort")
    add("--runs", type=int, default=3, help="the best one counts (default: 3)")
    add("--no-check", action="store_true", help="do not compare the answers, which takes a second run")
    add("--scale", type=float, default=1, help="multiplies the number of records, up to 10")
    add("--chart", type=Path, metavar="FILE.svg")
    arguments = parser.parse_args()
    if arguments.runs < 1 or not 0 < arguments.scale <= 10:
        parser.error("--runs must be at least 1, and --scale above 0 and at most 10")
    return arguments


def choose(workloads: list[Workload], names: list[str]) -> list[Workload]:
    unknown = set(names) - {workload.name for workload in workloads} - set(GROUPS)
    if unknown:
        raise BenchmarkError(f"there is no workload called {', '.join(sorted(unknown))}; --list shows them")
    return [workload for workload in workloads if not names or workload.name in names or workload.group in names]


class Track:
    """Runs the commands of one workload."""

    def __init__(self, workload: Workload, folder: Path, runs: int, check: bool) -> None:
        self.workload, self.folder, self.runs, self.check = workload, folder, runs, check

    def measure(self, command: str, output: Path = Path(os.devnull), limit: float = 600) -> Run:
        """Reads the inputs first, every time: a peer's memory may have pushed them out of the page cache."""
        for file in self.workload.inputs:
            if file.name in command:
                file.make(self.folder)
                if self.workload.memory_left is None:
                    file.warm(self.folder)
        with memory_left(self.workload.memory_left):
            return measure(command, self.folder, output, limit)

    def checked_run(self, entry: Entry, match: Match, probe: str | None) -> Run:
        with tempfile.NamedTemporaryFile(dir=self.folder, prefix="output-") as file:
            output = Path(file.name)
            run = self.measure(entry.command, output)
            if probe and not run.failure:
                run.failure = measure(probe, self.folder, output).failure
            entry.answer = None if run.failure else read_answer(output, match)
            return run

    def complete(self, entry: Entry, probe: str | None) -> Entry:
        """Makes the runs after the first. One of them keeps its output, to check it."""
        best = entry.run
        if best.failure:
            return entry
        runs = [self.checked_run(entry, self.workload.match, probe)] if self.check and self.workload.match else []
        runs += [self.measure(entry.command) for _ in range(self.runs - 1 - len(runs))]
        for run in runs:
            best.seconds, best.peak_bytes = min(best.seconds, run.seconds), max(best.peak_bytes, run.peak_bytes)
            best.failure = best.failure or run.failure
        return entry

    def run_hashcut(self) -> Entry:
        command = self.workload.command
        return self.complete(Entry(command, self.measure(command)), self.workload.probes[0])

    def run_rivals(self, without: list[str]) -> dict[str, Entry]:
        entries = {}
        best = 480.0
        for name, command in self.workload.rivals.items():
            if name not in without:
                entry = entries[name] = Entry(command, self.measure(command, limit=best * HOPELESS + 0.2))
                best = best if entry.run.failure else min(best, entry.run.seconds)
        for entry in entries.values():
            if entry.run.seconds <= best * CLOSE:
                self.complete(entry, self.workload.probes[1])
        return entries


def run_workload(workload: Workload, result: Result, arguments: argparse.Namespace) -> None:
    ours = arguments.side != "peers"
    theirs = ours if workload.group == "scaling" else arguments.side != "hashcut"
    track = Track(workload, arguments.data, arguments.runs, not arguments.no_check)
    if theirs:
        result.rivals = track.run_rivals(arguments.without)
    if ours:
        result.hashcut = track.run_hashcut()
    for name, entry in {**result.rivals, "hashcut": result.hashcut}.items():
        if entry and (ours if name == "hashcut" else theirs):
            print(f"{workload.name}: {name} {entry.run.failure or f'{entry.run.seconds:.3f} s'}", file=sys.stderr)


def main() -> int:
    arguments = parse_arguments()
    workloads = choose(all_workloads(arguments.scale) + reconciling_workloads(arguments.scale), arguments.names)
    if arguments.list:
        print("\n".join(f"{workload.name:27} {workload.command}" for workload in workloads))
        return 0

    results_file = arguments.data / "results.json"
    results = Results.load(results_file, arguments.scale)
    if arguments.side != "none":
        use_programs(arguments.hashcut, arguments.peers / "bin", ROOT / "build/tools/benchmark")
        peers.install(arguments.peers)
        arguments.data.mkdir(parents=True, exist_ok=True)
        results.setup["Machine"] = describe_machine()
        if arguments.side != "hashcut":
            results.setup.update(peers.versions())
        if arguments.side != "peers":
            results.setup["hashcut"] = " ".join(output_of("hashcut --version").split()).removeprefix("hashcut ")
        for workload in workloads:
            run_workload(workload, results.by_name.setdefault(workload.name, Result()), arguments)
            results.save(results_file)

    print(markdown(workloads, results))
    if arguments.chart:
        arguments.chart.write_text(draw_chart(workloads, results))
    faults = [f"{w.name}: {fault}" for w in workloads if (fault := results.by_name.get(w.name, Result()).fault(w))]
    if faults:
        raise BenchmarkError("\n".join(faults))
    return 0


if __name__ == "__main__":
    run_main(main)

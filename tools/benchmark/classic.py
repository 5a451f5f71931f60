"""Runs the classic problems at full size, on input from `hashcut gen`, and checks each answer by construction."""

import argparse
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from inputs import Input
from measure import BenchmarkError, describe_machine, measure, output_of, run_main, use_programs
from report import duration, size, table

GIB = 2**30
QUERY_BYTES = 32  # a little more than a line has
TEXT_SHARE = 0.8  # of the free disk, for the files of the text jobs
FPR = 0.01


@dataclass
class Job:
    title: str
    command: str  # OPTIONS stands for the budget and the request for statistics
    is_right: Callable[[Path], bool]  # given the output
    temp_bytes: int  # the most that a job on pipes is expected to need
    files: tuple[Input, ...] = ()


def keys(kind: str, records: int, first: int, distinct: int, skew: str = "shuffled", seed: int = 0) -> str:
    return f"hashcut gen {kind} -n {records} --first-key {first} --distinct {distinct} --skew {skew} --seed {seed}"


def printed_by(command: str) -> Callable[[Path], bool]:
    return lambda output: output_of(f"cksum <{output.name}", output.parent) == output_of(f"{command} | cksum")


def top_log(scale: float) -> Job:
    records = int(5.8e8 * scale)
    distinct = min(records // 6, 2**32)

    def is_right(output: Path) -> bool:
        # `gen ints` draws the same key numbers as `gen log`, and Zipf's ten commonest are far below key 100.
        numbers = output_of(f"{keys('ints', records, 0, distinct, 'zipf')} | grep -x '..\\?' | "
                            "awk '{ n[$1]++ } END { for (key in n) print n[key], key }'")
        clients = output_of(f"{keys('log', 100, 0, 100, 'sequential')} | cut -d' ' -f1").split()
        counts = {clients[int(key)]: int(count) for count, key in map(str.split, numbers.splitlines())}
        rows = [line.partition("\t") for line in output.read_text().splitlines()]
        return ([count for count, _, _ in rows] == [str(count) for count in sorted(counts.values())[:-11:-1]]
                and all(str(counts.get(client)) == count for count, _, client in rows))

    return Job(f"`top --ip`, a log of {records:,} lines ({records * 173.7 / 1e9:.3g} GB)",
               f"{keys('log', records, 0, distinct, 'zipf')} | hashcut top --ip OPTIONS", is_right, distinct * 16)


def rare_integers(times: int, scale: float) -> Job:
    """Common keys occur more than `times` times. Below them lie a band of keys that occur once and one of twice."""
    records, band = int(1e10 * scale), int(1e7 * scale)
    bulk = records - 3 * band
    common = min(bulk // (times + 1), 2**32 - 2 * band)
    source = "; ".join([keys("ints", band, band, band), keys("ints", bulk, 2 * band, common),
                        keys("ints", 2 * band, 0, 2 * band)])
    job = "once" if times == 1 else f"at-most {times}"
    return Job(f"`{job} --int`, {records:,} integers, {common + 2 * band:,} distinct",
               f"{{ {source}; }} | hashcut {job} --int OPTIONS", printed_by(f"seq 0 {times * band - 1}"),
               min(4 * GIB, 8 * records))


def intersect_integers(scale: float) -> Job:
    records, shared = int(1e10 * scale), int(1e7 * scale)
    each = min(2**31, records // 2)
    a, b = keys("ints", records, 0, each), keys("ints", records, each - shared, each, seed=1)
    return Job(f"`intersect --int`, 2 x {records:,} integers", f"hashcut intersect --int OPTIONS <({a}) <({b})",
               printed_by(f"seq {each - shared} {each - 1}"), min(4 * GIB, 16 * records))


def intersect_text(scale: float, free: int, approximate: bool) -> Job:
    """Every record is distinct, and a hundredth of them are shared: the first ones of A."""
    records = min(int(1e10 * scale), int(TEXT_SHARE * free) // (2 * QUERY_BYTES) // 1000 * 1000)
    shared = records // 100
    a = Input("a.txt", keys("queries", records, records - shared, records, "sequential"))
    b = Input("b.txt", keys("queries", records, 0, records))
    starts_right = printed_by(keys("queries", shared, records - shared, shared, "sequential"))

    def is_right(output: Path) -> bool:
        others = int(output_of(f"wc -l <{output.name}", output.parent)) - shared
        start = output.with_name("start")
        output_of(f"head -n {shared} {output.name} >{start.name}", output.parent)
        print(f"{others:,} false positives among {records - shared:,} keys", file=sys.stderr)
        return starts_right(start) and others <= 1.2 * FPR * records

    job = f"intersect --approx --fpr {FPR}" if approximate else "intersect"
    return Job(f"`{job}`, 2 x {records:,} distinct queries in files", f"hashcut {job} OPTIONS {a} {b}",
               is_right if approximate else starts_right, 0, (a, b))


JOBS: dict[str, Callable[[float, int], Job]] = {
    "top-log": lambda scale, _: top_log(scale),
    "once": lambda scale, _: rare_integers(1, scale),
    "at-most": lambda scale, _: rare_integers(2, scale),
    "intersect-ints": lambda scale, _: intersect_integers(scale),
    "intersect-text": lambda scale, free: intersect_text(scale, free, approximate=False),
    "intersect-approx": lambda scale, free: intersect_text(scale, free, approximate=True),
}


def run_job(job: Job, budget: int, folder: Path) -> list[str]:
    for file in job.files:
        file.make(folder)
    os.sync()
    command = job.command.replace("OPTIONS", f"-m {budget}M -T . --stats-json stats")
    print(command, file=sys.stderr)
    run = measure(command, folder, folder / "output", limit=7 * 86400)
    if run.failure:
        return [job.title, "", "", "", "", "", f"FAILED with {run.failure}"]
    statistics = json.loads((folder / "stats").read_text())
    peak = max(run.peak_bytes, statistics["peak_memory_bytes"])
    verdict = "WRONG" if not job.is_right(folder / "output") else "TOO LARGE" if peak > budget * 2**20 else "right"
    return [job.title, size(statistics["input_bytes"]), duration(run.seconds), str(statistics["passes"]), size(peak),
            size(statistics["peak_temp_bytes"]), verdict]


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/benchmark/run classic", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"any of {', '.join(JOBS)}; default: all")
    add("--scale", type=float, default=1, help="multiplies the number of records, from 0.0001 to 1")
    add("--memory", type=int, default=1024, metavar="MIB", help="the budget (default: 1024)")
    add("--temp-dir", type=Path, default=os.environ.get("TMPDIR") or "/var/tmp", metavar="FOLDER",
        help="a job on pipes may use half of its free space, and the text jobs shrink to fit")
    add("--hashcut", type=Path, default=Path(__file__).resolve().parents[2] / "build/hashcut", metavar="FILE")
    arguments = parser.parse_args()
    if not set(arguments.names) <= set(JOBS) or not 1e-4 <= arguments.scale <= 1:
        parser.error(f"the jobs are {', '.join(JOBS)}, and --scale is from 0.0001 to 1")
    use_programs(arguments.hashcut)

    free = shutil.disk_usage(arguments.temp_dir).free
    jobs = [make(arguments.scale, free) for name, make in JOBS.items() if name in (arguments.names or JOBS)]
    if (needed := 2 * max(job.temp_bytes for job in jobs)) > free:
        raise BenchmarkError(f"{arguments.temp_dir} needs {size(needed)} free; pass --temp-dir or --scale")
    rows = []
    with tempfile.TemporaryDirectory(dir=arguments.temp_dir, prefix="hashcut-classic-") as folder:
        for job in jobs:
            rows.append(run_job(job, arguments.memory, Path(folder)))
            print(", ".join(rows[-1]), file=sys.stderr)
    print(f"Machine: {describe_machine()}; budget: {size(arguments.memory * 2**20)}; free disk: {size(free)}.\n")
    print(table(["Job", "Input", "Time", "Passes", "Peak memory", "Peak temporary space", "Answer"], rows))
    return 0 if all(row[-1] == "right" for row in rows) else 1


if __name__ == "__main__":
    run_main(main)

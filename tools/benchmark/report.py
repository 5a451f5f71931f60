"""Results as Markdown."""

from measure import Run
from results import Result, Results
from workloads import Workload

HEADINGS = {
    "main": ["Workload", "Best peer", "Its peak", "hashcut", "Its peak", "Ratio"],
    "logs": ["Question", "Best peer", "Its peak", "hashcut", "Its peak", "Ratio"],
    "shapes": ["Shape", "Best peer", "Its peak", "hashcut", "Its peak", "Ratio"],
    "scaling": ["Workload", "Baseline", "Its peak", "Changed", "Its peak", "Time over baseline"],
    "disk": ["Workload", "Best peer", "Its peak", "It wrote", "hashcut", "Its peak", "It wrote", "Ratio"],
}
CHANGES = {"256M": "32M", "one thread": "two threads", "one job": "two at once", "a tenth of the input": "all of it"}


def table(headings: list[str], rows: list[list[str]]) -> str:
    rule = ["---"] + ["--:"] * (len(headings) - 1)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (headings, rule, *rows))


def size(amount: int) -> str:
    return f"{amount / 2**30:.1f} GiB" if amount >= 2**30 else f"{amount / 2**20:.0f} MiB"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 0.1 else f"{seconds:.{2 if seconds < 100 else 0}f} s"


def run_cells(label: str, run: Run | None, with_writes: bool) -> list[str]:
    if not run or run.failure:
        cells = ["did not finish" if run else "", "", ""]
    else:
        cells = [f"{label} {duration(run.seconds)}".strip(), size(run.peak_bytes), size(run.written_bytes)]
    return cells if with_writes else cells[:2]


def row(workload: Workload, result: Result) -> list[str]:
    best = result.best_rival()
    rival = best[0] if best else ""
    rival_run = best[1] if best else Run(0, failure="none finished") if result.rivals else None
    ratio = result.ratio()
    if result.fault(workload):
        achieved = "FAILED"
    elif workload.group == "scaling":
        achieved = f"{1 / ratio:.2f}x" if ratio else ""
    else:
        achieved = f"{ratio:.1f}x" if ratio else ""
    job, _, data = workload.title.partition(", ")
    with_writes = workload.group == "disk"
    return [f"`{job}`, {data}", *run_cells(rival, rival_run, with_writes),
            *run_cells(CHANGES.get(rival, ""), result.hashcut.run if result.hashcut else None, with_writes), achieved]


def markdown(workloads: list[Workload], results: Results) -> str:
    measured = [(w, results.by_name[w.name]) for w in workloads if w.name in results.by_name]
    parts = ["; ".join(f"{name}: {value}" for name, value in results.setup.items()) + "."]
    if results.scale != 1:
        parts.append(f"The inputs have {results.scale:g} times the records that the titles say.")
    for group, headings in HEADINGS.items():
        rows = [row(workload, result) for workload, result in measured if workload.group == group]
        if rows:
            parts.append(table(headings, rows))
    parts += [f"{name} did not finish {workload.name}." for workload, result in measured
              for name, entry in result.rivals.items() if entry.run.failure.startswith("status")]
    return "\n\n".join(parts)

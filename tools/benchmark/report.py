"""Results as Markdown."""

from measure import Run
from results import Result, Results
from workloads import Workload

HEADINGS = {
    "main": ["Workload", "Best peer", "Its peak", "hashcut", "Its peak", "Ratio", "Target"],
    "shapes": ["Shape", "Best peer", "Its peak", "hashcut", "Its peak", "Ratio", "Target"],
    "scaling": ["Workload", "Baseline", "Its peak", "Changed", "Its peak", "Time over baseline", "At most"],
}
CHANGES = {"256M": "32M", "one thread": "two threads", "one job": "two at once", "a tenth of the input": "all of it"}


def table(headings: list[str], rows: list[list[str]]) -> str:
    rule = ["---"] + ["--:"] * (len(headings) - 1)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (headings, rule, *rows))


def size(amount: int) -> str:
    return f"{amount / 2**30:.1f} GiB" if amount >= 2**30 else f"{amount / 2**20:.0f} MiB"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 0.1 else f"{seconds:.{2 if seconds < 100 else 0}f} s"


def run_cells(label: str, run: Run | None) -> list[str]:
    if not run or run.failure:
        return ["did not finish" if run else "", ""]
    return [f"{label} {duration(run.seconds)}".strip(), size(run.peak_bytes)]


def row(workload: Workload, result: Result) -> list[str]:
    best = result.best_rival()
    rival = best[0] if best else ""
    rival_cells = run_cells(*best) if best else ["did not finish" if result.rivals else "", ""]
    ratio = result.ratio()
    if workload.group == "scaling":
        achieved, target = f"{1 / ratio:.2f}x" if ratio else "", f"{1 / workload.target:.2g}x"
    else:
        achieved, target = f"{ratio:.1f}x" if ratio else "", f"{workload.target:g}x"
    if result.fault(workload):
        achieved = "FAILED"
    elif ratio and ratio < workload.target:
        target += ", missed"
    job, _, data = workload.title.partition(", ")
    return [f"`{job}`, {data}", *rival_cells,
            *run_cells(CHANGES.get(rival, ""), result.hashcut.run if result.hashcut else None), achieved, target]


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

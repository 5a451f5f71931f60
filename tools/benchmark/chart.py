"""The main workloads as an SVG bar chart: time and peak memory, hashcut beside the best peer."""

from html import escape

from measure import BenchmarkError, Run
from report import duration, size
from results import Results
from workloads import Workload

OURS, THEIRS, INK = "#1668c1", "#b4bac2", "#24292f"
WIDTH, TOP, ROW, BAR = 980, 64, 34, 12
TITLE_RIGHT, RATIO_RIGHT = 280, 336
TIME_LEFT, TIME_WIDTH = 356, 260
MEMORY_LEFT, MEMORY_WIDTH = 730, 180


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'


def bar(x: float, y: float, width: float, colour: str, label: str) -> str:
    return (f'<rect x="{x}" y="{y}" width="{max(width, 1):.1f}" height="{BAR}" fill="{colour}"/>'
            + text(x + width + 5, y + BAR - 2, label, 'font-size="11"'))


def draw_chart(workloads: list[Workload], results: Results) -> str:
    rows: list[tuple[str, Run, str, Run]] = []
    for workload in workloads:
        result = results.by_name.get(workload.name)
        if workload.group == "main" and result and result.hashcut and not result.fault(workload):
            if best := result.best_rival():
                rows.append((workload.title, result.hashcut.run, *best))
    if not rows:
        raise BenchmarkError("the chart needs a main workload that both sides have finished")
    runs = [run for _, ours, _, theirs in rows for run in (ours, theirs)]
    slowest, largest = max(run.seconds for run in runs), max(run.peak_bytes for run in runs)

    bold, right = 'font-weight="bold"', 'text-anchor="end"'
    shapes = [
        bar(TIME_LEFT, 12, BAR, OURS, "hashcut, --memory 256M"),
        bar(TIME_LEFT + 190, 12, BAR, THEIRS, "the fastest peer, with no memory limit"),
        text(RATIO_RIGHT, TOP - 12, "Speed-up", f"{bold} {right}"),
        text(TIME_LEFT, TOP - 12, "Time", bold),
        text(MEMORY_LEFT, TOP - 12, "Peak memory", bold),
    ]
    for index, (title, ours, peer, theirs) in enumerate(rows):
        y = TOP + index * ROW
        shapes += [text(TITLE_RIGHT, y + BAR + 5, title, right),
                   text(RATIO_RIGHT, y + BAR + 5, f"{theirs.seconds / ours.seconds:.1f}x", f"{bold} {right}")]
        for run, bar_y, colour, name in ((ours, y, OURS, ""), (theirs, y + BAR + 1, THEIRS, f", {peer}")):
            shapes += [
                bar(TIME_LEFT, bar_y, TIME_WIDTH * run.seconds / slowest, colour, duration(run.seconds) + name),
                bar(MEMORY_LEFT, bar_y, MEMORY_WIDTH * run.peak_bytes / largest, colour, size(run.peak_bytes)),
            ]
    height = TOP + len(rows) * ROW + 6
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" '
        f'font-family="Helvetica, Arial, sans-serif" font-size="13" fill="{INK}">',
        "<title>Time and peak memory of hashcut and of the fastest peer</title>",
        '<rect width="100%" height="100%" fill="white"/>', *shapes, "</svg>\n"])

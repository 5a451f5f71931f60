"""A job as three steps of hashcut commands.

    read    a task a slice:  split --counts --slice I/N    cuts the slice's keys by hash into parts
    group   a task a part:   the job, --counted            answers for the keys of that part, from every slice
    merge   here:            the job, --counted            puts the parts' answers in order

Whatever passes between them is COUNT<TAB>KEY. A filter is built from each slice instead, and the filters are merged.
"""

from pathlib import Path

from .arguments import (DIVIDERS, FILTER, KEY_FORM, MOST_TASKS, READING, RESOURCES, RESULT, SELECTORS, Operand, Request,
                        spelled)
from .cluster import Cluster, Command


def local_trial(request: Request, program: str) -> list[str] | None:
    """The job on empty input. It shows mistakes in the options before the cluster is troubled."""
    if request.command == "bloom build":
        return None
    options = request.words(*SELECTORS, "match=", *READING, *KEY_FORM, *RESOURCES, *RESULT)
    times = [request.times] if request.command == "at-most" else []
    return [program, request.command, *options, "--", *times, *["/dev/null"] * len(request.operands)]


class Plan:
    def __init__(self, request: Request, program: str, cluster: Cluster) -> None:
        self.request, self.program, self.cluster = request, program, cluster
        self.slices = request.task_count("slices=") or min(cluster.threads, MOST_TASKS)
        self.parts = request.task_count("parts=") or min(cluster.threads, MOST_TASKS)
        self.budget = [] if request.given("memory=") else ["--memory", "256M"]
        threads = [] if request.given("threads=") else ["--threads", "1"]
        self.task_options = [*request.words(*RESOURCES), *self.budget, *threads, "--no-progress"]

        # How later steps read keys that the first has already selected and tidied.
        self.counted = ["--counted", *request.words(*KEY_FORM)]
        if request.given("binary="):
            self.counted += [] if request.given("int") else ["--int"]
        elif not request.given("int", "ip", "mask="):
            self.counted.append("--raw")

    def run(self) -> list[str]:
        """Runs the steps that belong on the cluster, and returns the command of the last."""
        request = self.request
        if request.command == "bloom build":
            job, paths = self.build_filters()
            resources = request.words("memory=", "threads=", "temp-dir=")
        else:
            paths = self.cluster.run("grouping", [self.group(part) for part in self.read()])
            job, resources = self.merge(), request.words(*RESOURCES)
        return [self.program, *job, *resources, *self.budget, *request.words("output="), "--no-progress", "--", *paths]

    def task(self, job: list[str], paths: list[str]) -> Command:
        return [self.program, *job, *self.task_options], paths

    def over_slices(self, job: list[str], operand: Operand) -> list[Command]:
        options = [*operand.options, *self.request.words(*READING, *KEY_FORM)]
        return [self.task([*job, *options, "--slice", f"{index + 1}/{self.slices}"], operand.paths)
                for index in range(self.slices)]

    def read(self) -> list[list[list[str]]]:
        """The files of each part, by operand."""
        split = ["split", "--counts", "--parts", str(self.parts)]
        folders = self.cluster.run("reading", [task for operand in self.request.operands
                                               for task in self.over_slices(split, operand)])
        return [[[f"{folder}/part-{part:05}" for folder in folders[first:first + self.slices]]
                 for first in range(0, len(folders), self.slices)] for part in range(self.parts)]

    def group(self, operands: list[list[str]]) -> Command:
        request = self.request
        if request.command in DIVIDERS:
            # --rows keeps each key's count in front of it, which is the one form that reads back for every key.
            divider = spelled(DIVIDERS[request.command])
            words = operands[0] + [word for files in operands[1:] for word in (divider, *files)]
            return self.task([request.command, "--rows", "--order", "any", *self.counted, *words], [])
        job = {
            "top": ["top", *request.words("limit=")],
            "count": ["count", "--order", "any", *request.words("min=", "max=")],
            "distinct": ["count", "--order", "any"],
            "once": ["count", "--order", "any", "--min", "1", "--max", "1"],
            "at-most": ["count", "--order", "any", "--min", "1", "--max", request.times],
        }[request.command]
        return self.task([*job, *self.counted], operands[0])

    def merge(self) -> list[str]:
        request = self.request
        if request.command in ("top", "count"):
            return [request.command, *self.counted, *request.words(*RESULT)]
        order = [] if request.given("order=", "total") else ["--order", "key"]
        return ["distinct", *self.counted, *order, *request.words(*RESULT)]

    def build_filters(self) -> tuple[list[str], list[str]]:
        """Filters merge only if they have one shape, so without --capacity the distinct keys are counted first."""
        request = self.request
        shape, overfill = request.words(*FILTER), request.words("overfill")
        if not request.given("capacity="):
            count = ["distinct", "--total", *self.counted]
            totals = self.cluster.run("counting", [self.task(count, files) for [files] in self.read()])
            keys = sum(int(Path(total).read_text().rstrip("\0\n")) for total in totals)
            shape += ["--capacity", str(max(keys, 1)), *([] if overfill else ["--overfill"])]
            overfill = ["--overfill"]  # as on one machine, a filter that is sized from its input is never refused
        filters = self.cluster.run("building", self.over_slices(["bloom", "build", *shape], request.operands[0]))
        return ["bloom", "merge", *overfill], filters

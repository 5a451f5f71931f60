"""A job as three steps of hashcut commands.

    read    a task a slice:  split --counts --step read    cuts the slice's keys by hash into parts
    group   a task a part:   the job, --step group         answers for the keys of that part, from every slice
    merge   here:            the job, --step merge         puts the parts' answers in order

Whatever passes between them is a key and its state. A filter is built from each slice instead,
and the filters are merged.
diff needs whole records; see difference.py.
"""

from __future__ import annotations

import os

from .arguments import MOST_TASKS, Operand, Request, as_words
from .cluster import Cluster, Command, Outcome
from .errors import Failure


def local_trial(request: Request, program: str, folder: str) -> list[str]:
    """The job on empty input, with any output in `folder`. It shows mistakes before the cluster is troubled."""
    options = request.words_for("selector", "operand", "reading", "key_form", "resource", "result")
    if name := os.path.basename(request.value("output") or ""):
        options += ["--output", os.path.join(folder, name)]
    files = ["/dev/null"] * len(request.operands)
    return [program, *request.command.split(), *options, "--", *request.times, *files]


def review(operand: Operand, slices: list[Outcome]) -> list[str]:
    """The warnings. No slice can tell whether the whole operand lacks keys, so that is seen here."""
    messages = [outcome.messages for outcome in slices if outcome.messages]
    if not messages:
        return []
    records, skipped = (sum(outcome.statistic(name) for outcome in slices) for name in ("records", "skipped"))
    name = repr(operand.paths[0]) + (" and the files after it" if len(operand.paths) > 1 else "")
    if skipped == records > 0:
        raise Failure(f"no record of {name} has a key; check the selector\n{messages[0]}")
    if skipped == 0:
        return messages[:1] if len(messages) == len(slices) else []  # what is true of some slices only would mislead
    return [f"hashcut-dask: skipped {skipped:,} records of {name} in all; one of the tasks said:", messages[0]]


class Plan:
    def __init__(self, request: Request, program: str, cluster: Cluster) -> None:
        self.request, self.program, self.cluster = request, program, cluster
        self.warnings: list[str] = []
        self.status = 0  # if the last step succeeds
        self.slices = request.task_count("slices") or min(cluster.threads, MOST_TASKS)
        self.parts = request.task_count("parts") or min(cluster.threads, MOST_TASKS)
        self.budget = [] if request.given("memory") else ["--memory", "256M"]
        threads = [] if request.given("threads") else ["--threads", "1"]
        self.task_options = [*request.words_for("resource"), *self.budget, *threads, "--no-progress"]

        # The later steps learn from the job's own options what its keys and its measure are.
        self.question = [*as_words(request.operands[0].options), *request.words_for("reading", "key_form")]

    def run(self) -> list[str]:
        """Runs the steps that belong on the cluster, and returns the command of the last."""
        request = self.request
        if request.command == "bloom build":
            job, paths = self.build_filters()
            resources = request.words("memory", "threads", "temp-dir")
        else:
            groups = self.cluster.run("grouping", [self.group(part) for part in self.read()])
            paths = [outcome.output for outcome in groups]
            job, resources = self.merge(), request.words_for("resource")
        return self.last_step(job, resources, paths)

    def last_step(self, job: list[str], resources: list[str], paths: list[str]) -> list[str]:
        output = self.request.words("output")
        return [self.program, *job, *resources, *self.budget, *output, "--no-progress", "--", *paths]

    def step(self, name: str) -> list[str]:
        return ["--step", name, *self.question]

    def task(self, job: list[str], paths: list[str]) -> Command:
        return [self.program, *job, *self.task_options], paths

    def over_slices(self, step: str, job: list[str]) -> list[list[str]]:
        """Runs `job` on every slice, and returns the outputs by operand."""
        reading, operands = self.request.words_for("reading", "key_form"), self.request.operands
        outcomes = self.cluster.run(step, [
            self.task([*job, *as_words(operand.options), *reading, "--slice", f"{index + 1}/{self.slices}"],
                      operand.paths)
            for operand in operands for index in range(self.slices)])
        by_operand = [outcomes[first:first + self.slices] for first in range(0, len(outcomes), self.slices)]
        self.warnings = [warning for pair in zip(operands, by_operand) for warning in review(*pair)]
        return [[outcome.output for outcome in slices] for slices in by_operand]

    def read(self, as_counts: bool = True) -> list[list[list[str]]]:
        """The files of each part, by operand."""
        form = ["--counts", "--step", "read"] if as_counts else []
        by_operand = self.over_slices("reading", ["split", *form, "--parts", str(self.parts)])
        return [[[f"{folder}/part-{part:05}" for folder in folders] for folders in by_operand]
                for part in range(self.parts)]

    def group(self, operands: list[list[str]]) -> Command:
        request = self.request
        for divider in request.named_for("divider"):
            # --rows keeps each key's count in front of it, which is the one form that reads back for every key.
            words = operands[0] + [word for files in operands[1:] for word in (f"--{divider}", *files)]
            options = ["--rows", "--order", "any", *self.step("group")]
            return self.task([request.command, *options, *words], [])
        job = {
            "top": ["top", *request.words("limit")],
            "count": ["count", "--order", "any", *request.words("min", "max")],
            "distinct": ["count", "--order", "any"],
            "once": ["count", "--order", "any", "--min", "1", "--max", "1"],
            "at-most": ["count", "--order", "any", "--min", "1", "--max", *request.times],
            "at-least": ["count", "--order", "any", "--min", *request.times],
        }[request.command]
        return self.task([*job, *self.step("group")], operands[0])

    def merge(self) -> list[str]:
        request = self.request
        if request.command in ("top", "count"):
            return [request.command, *self.step("merge"), *request.words_for("result")]
        order = [] if request.given("order", "total") else ["--order", "key"]
        return ["distinct", *self.step("merge"), *order, *request.words_for("result")]

    def build_filters(self) -> tuple[list[str], list[str]]:
        """Filters merge only if they have one shape, so without --capacity the distinct keys are counted first."""
        request = self.request
        shape, overfill = request.words_for("filter"), request.words("overfill")
        if not request.given("capacity"):
            count = ["distinct", "--total", *self.step("group")]
            totals = self.cluster.run("counting", [self.task(count, files) for [files] in self.read()])
            keys = sum(total.statistic("results") for total in totals)
            shape += ["--capacity", str(max(keys, 1)), *([] if overfill else ["--overfill"])]
            overfill = ["--overfill"]  # as on one machine, a filter that is sized from its input is never refused
        [filters] = self.over_slices("building", ["bloom", "build", *shape])
        return ["bloom", "merge", *overfill], filters

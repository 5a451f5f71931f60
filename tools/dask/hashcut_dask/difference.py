"""diff on a cluster. The slices cut whole records into parts, and a task compares the operands' records of one part.

Each part's answer is in key order. Its JSON form has the keys, so the driver merges the answers by that.
"""

from __future__ import annotations

import base64
import heapq
import ipaddress
import json
import os
import resource
from collections import Counter
from collections.abc import Iterator
from typing import Any, BinaryIO

from .arguments import Request, as_words
from .cluster import Outcome
from .plan import Plan

USED_UP = ("encoding", "records", "binary", "match", "exclude")  # by the slices
HAS_RESULTS = 3


def rank(change: dict[str, Any], request: Request) -> tuple[Any, ...]:
    """Sorts as hashcut sorts the keys. The empty one comes first."""
    key = change["key"]
    if not key:
        return ()
    if request.given("int", "binary"):
        return (int(key),)
    if request.given("ip", "mask"):
        network = ipaddress.ip_network(key)
        return network.version, network.network_address, network.prefixlen % network.max_prefixlen
    return (base64.b64decode(change["key_base64"]) if "key_base64" in change else key.encode(),)


def lines_of(file: BinaryIO, end: bytes) -> Iterator[bytes]:
    rest = b""
    while block := file.read(65536):
        *whole, rest = (rest + block).split(end)
        yield from (line + end for line in whole)


class DiffPlan(Plan):
    def run(self) -> list[str]:
        request = self.request
        as_json = request.value("format") == "json"
        formats = ["json"] if as_json or request.given("total") else ["json", "plain"]
        parts = self.read(as_counts=False)
        outcomes = self.cluster.run("comparing", [
            self.task([*self.comparison(), "--format", form, *before, "--with", *after], [])
            for form in formats for before, after in parts])
        self.warnings += self.notes(outcomes[0], parts[0])
        if request.given("exit-code") and any(outcome.statistic("results") for outcome in outcomes):
            self.status = HAS_RESULTS

        end = b"\0" if request.given("zero-terminated") and not as_json else b"\n"
        merged = os.path.join(self.cluster.work_dir, "merged")
        lines = self.totals(outcomes, as_json, end) if request.given("total") else self.merged(outcomes, end)
        with open(merged, "wb") as file:
            file.writelines(lines)
        copy = ["filter", "--raw", "--not-in", os.devnull, *(["-z"] if end == b"\0" else [])]
        return self.last_step(copy, request.words("memory"), [merged])

    def comparison(self) -> list[str]:
        """As the one slice of one, a part in which no record has a key is no error."""
        request = self.request
        own = [option for operand in request.operands for option in operand.options]
        reading = [option for option in own + request.given(*request.named_for("reading", "key_form"))
                   if option.name not in USED_UP]
        integers = ["--int"] if request.given("binary") else []
        return ["diff", "--slice", "1/1", *as_words(reading), *integers, *request.words("ignore", "total")]

    def notes(self, outcome: Outcome, files: list[list[str]]) -> list[str]:
        """On the columns that one table lacks, of which every part has the same to say."""
        messages = outcome.messages
        for operand, (first, *others) in zip(self.request.operands, files):
            messages = messages.replace(first + (f" and {len(others)} more" if others else ""), operand.paths[0])
        return [line for line in messages.splitlines() if line.endswith("not compared")]

    def totals(self, outcomes: list[Outcome], as_json: bool, end: bytes) -> list[bytes]:
        totals: Counter[str] = Counter()
        for outcome in outcomes:
            with open(outcome.output) as file:
                totals.update(json.load(file))
        if as_json:
            return [json.dumps(totals, separators=(",", ":")).encode() + end]
        return [f"{count}\t{name}".encode() + end for name, count in totals.items()]

    def merged(self, outcomes: list[Outcome], end: bytes) -> Iterator[bytes]:
        most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
        paths = [outcome.output for outcome in outcomes]
        parts = [self.changes(paths[part::self.parts], end) for part in range(self.parts)]
        return (text for _, text in heapq.merge(*parts))

    def changes(self, paths: list[str], end: bytes) -> Iterator[tuple[tuple[Any, ...], bytes]]:
        """The rank and the text of each key of one part, from its answer in JSON and any in plain text."""
        with open(paths[0], "rb") as in_json, open(paths[-1], "rb") as plain:
            lines = lines_of(plain, end)
            for text in in_json:
                change = json.loads(text)
                if len(paths) > 1:
                    count = sum(1 + record.count(end.decode()) for record in change["old"] + change["new"])
                    text = b"".join(next(lines) for _ in range(count))
                yield rank(change, self.request), text

"""Boils an output down to something that can be saved and compared."""

from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from measure import output_of
from peers import lines


class Match(Enum):
    BYTES = auto()
    LINES = auto()  # the same lines in any order
    TOP = auto()  # the same lines, except that tools may pick different keys among those that tie for the last place
    COUNT = auto()  # about as many lines, for approximate answers


@dataclass
class Answer:
    lines: int
    digest: str

    def agrees(self, other: "Answer", tolerance: int) -> bool:
        return abs(self.lines - other.lines) <= tolerance and self.digest == other.digest


def read_answer(file: Path, match: Match) -> Answer:
    count = int(output_of(f"wc -l <{file.name}", file.parent))
    if match is Match.COUNT or count == 0:
        return Answer(count, "")
    if match is Match.BYTES:
        return Answer(count, output_of(f"cksum <{file.name}", file.parent))
    if match is Match.LINES:
        query = f"SELECT sum(hash(k)) FROM {lines(file.name).sql}"
        return Answer(count, output_of(f'duckdb -csv -noheader -c "{query}"', file.parent))
    rows = [line.split("\t") for line in file.read_text().splitlines()]
    last_count = rows[-1][0]
    return Answer(count, " ".join(sorted(times if times == last_count else f"{times}={key}" for times, key in rows)))

"""Sorts the command line by the step of the job that each option belongs to. hashcut itself checks the values."""

from __future__ import annotations

import os
import re
import time
from dataclasses import dataclass, field

from .errors import usage_error
from .syntax import COMMANDS, Syntax, Word

USAGE = """\
Usage: hashcut-dask COMMAND [OPTION...] FILE...

Runs a hashcut job on a Dask cluster. COMMAND is top, count, distinct, once,
at-most N, at-least N, intersect, subtract, diff or bloom build, with hashcut's
own options.

Examples:
  hashcut-dask top --ip logs/
  hashcut-dask once --int ids/ --scheduler tcp://head:8786 --work-dir /shared/tmp

Options:
  --scheduler ADDRESS  the cluster to use (default: a local one, on loopback)
  --work-dir DIR       scratch space that every worker sees at this path;
                       needed with --scheduler
  --slices N           tasks that read each operand (default: worker threads)
  --parts N            tasks that group the keys (default: worker threads)
  --hashcut PROGRAM    hashcut's name or path, here and on the workers
  -m, --memory SIZE    the budget of each task (default: 256M)
  -t, --threads N      threads of each task (default: 1)
  --progress, --no-progress
                       show progress (default: if standard error is a terminal)

top, count and diff print what hashcut does; the others, as with --order key.
"""

SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
MOST_TASKS = 10000  # of one step: each task of the next takes a path from every one as an argument


def as_words(options: list[Word]) -> list[str]:
    return [word for option in options for word in option.spelled()]


@dataclass
class Operand:
    paths: list[str]
    options: list[Word] = field(default_factory=list)  # those that are given once for all operands, or once for each


@dataclass
class Request:
    command: str
    roles: dict[str, str]  # of the options that the command takes
    options: list[Word]
    operands: list[Operand] = field(default_factory=list)
    times: list[str] = field(default_factory=list)  # the N of at-most and at-least

    def given(self, *names: str) -> list[Word]:
        return [option for option in self.options if option.name in names]

    def words(self, *names: str) -> list[str]:
        return as_words(self.given(*names))

    def named_for(self, *roles: str) -> list[str]:
        return [name for name, role in self.roles.items() if role in roles]

    def words_for(self, *roles: str) -> list[str]:
        return self.words(*self.named_for(*roles))

    def value(self, name: str) -> str | None:
        return next((option.value for option in reversed(self.given(name))), None)

    def task_count(self, name: str) -> int | None:
        text = self.value(name)
        if text is not None and not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= MOST_TASKS):
            raise usage_error(f"--{name} takes a whole number from 1 to {MOST_TASKS}")
        return None if text is None else int(text)


def group_operands(dividers: list[str], scanned: list[Word]) -> list[Operand]:
    if dividers and all(word.name not in dividers for word in scanned):
        return [Operand([str(word.value)]) for word in scanned if not word.name]
    operands = [Operand([])]
    for word in scanned:
        if word.name in dividers:
            operands.append(Operand([str(word.value)]))
        elif not word.name:
            operands[-1].paths.append(str(word.value))
    return operands


def share_out(options: list[Word], operands: list[Operand], what: str) -> None:
    """One operand gets them all, and hashcut says if that is too many."""
    if len(operands) > 1 and len(options) not in (0, 1, len(operands)):
        raise usage_error(f"{len(options)} {what} were given for {len(operands)} operands; give one, or one each")
    for index, operand in enumerate(operands):
        operand.options += [options[index]] if len(options) == len(operands) else options


def check_options(request: Request) -> None:
    for option in request.options:
        role = request.roles.get(option.name)
        if role is None:
            raise usage_error(f"{request.command} takes no --{option.name}")
        if role == "local" or (role == "filter" and request.command != "bloom build"):
            raise usage_error(f"--{option.name} needs the whole job in one process; leave it out, or run hashcut alone")
    if request.command == "bloom build" and not request.value("output"):
        raise usage_error("bloom build needs -o FILTER")
    if request.value("order") == "input":
        raise usage_error("--order input cannot be honoured: positions do not travel between the tasks")
    if request.value("scheduler") is not None and not request.value("work-dir"):
        raise usage_error("--scheduler needs --work-dir DIR, a directory that every worker sees at the same path")
    request.task_count("slices")
    request.task_count("parts")


def settle_times(request: Request) -> None:
    """The tasks start later, and perhaps in another zone, so `now` and the zone are the driver's."""
    now = int(time.time())
    for index, option in enumerate(request.options):
        if option.name in ("since", "until") and re.fullmatch(r"(\d+[smhdw])+", str(option.value)):
            span = sum(int(count) * SECONDS[unit] for count, unit in re.findall(r"(\d+)(.)", str(option.value)))
            request.options[index] = Word(option.name, f"@{now - span}")
    if request.given("since", "until", "every") and not request.given("zone"):
        system_zone = os.path.realpath("/etc/localtime").partition("/zoneinfo/")[2]
        request.options.append(Word("zone", os.environ.get("TZ", system_zone)))


def parse(words: list[str], syntax: Syntax) -> Request | None:
    """None asks for the help text."""
    scanned = syntax.scan(words)
    if Word("help", None) in scanned:
        return None

    def take_word() -> str:
        index = next((index for index, word in enumerate(scanned) if not word.name), None)
        return "" if index is None else str(scanned.pop(index).value)

    command = take_word()
    command = f"bloom {take_word()}" if command == "bloom" else "distinct" if command == "union" else command
    if command not in COMMANDS:
        raise usage_error(f"{command!r} does not run on a cluster; these do: {', '.join(COMMANDS)}")
    request = Request(command, syntax.roles[command], [word for word in scanned if word.name])
    if command in ("at-most", "at-least"):
        request.times = [take_word()]
    check_options(request)
    settle_times(request)
    request.operands = group_operands(request.named_for("divider"), scanned)
    if not request.operands or not all(operand.paths for operand in request.operands):
        raise usage_error("name the files to read; the workers cannot share standard input")
    share_out(request.given(*request.named_for("selector")), request.operands, "selectors")
    for name in request.named_for("operand"):
        share_out(request.given(name), request.operands, f"--{name} options")
    return request

"""Sorts the command line by the step of the job that each option belongs to. hashcut itself checks the values."""

import getopt
from dataclasses import dataclass, field

from .errors import usage_error

USAGE = """\
Usage: hashcut-dask COMMAND [OPTION...] FILE...

Runs a hashcut job on a Dask cluster. COMMAND is top, count, distinct, once,
at-most N, intersect, subtract or bloom build, with hashcut's own options.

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

top and count print what hashcut does; the others print as with --order key.
"""

# Options by role, in getopt's notation: one that ends in = takes a value.
SELECTORS = ("field=", "column=", "json=", "regex=")
READING = ("delimiter=", "quoted", "ignore-case", "trim", "invalid=", "exclude=", "where=", "header", "counted",
           "binary=", "encoding=", "raw", "weight=")
KEY_FORM = ("int", "ip", "mask=", "zero-terminated")
RESOURCES = ("memory=", "threads=", "temp-dir=", "strategy=")
RESULT = ("limit=", "min=", "max=", "order=", "format=", "total")
FILTER = ("fpr=", "layout=", "counting", "overfill", "capacity=")
DRIVER = ("scheduler=", "work-dir=", "slices=", "parts=", "hashcut=", "progress", "no-progress", "output=", "help")
REFUSED = {
    "rows": "whole records do not travel between the tasks",
    "approx": "use the exact intersection, or bloom build",
    "bits-per-key=": "it belongs to --approx",
    "slice=": "the driver cuts the input itself; --slices says how finely",
    "stats": "the job is many processes",
    "stats-json=": "the job is many processes",
}
LONG = [*SELECTORS, *READING, *KEY_FORM, *RESOURCES, *RESULT, *FILTER, *DRIVER, *REFUSED, "match=", "with=", "minus="]
SHORT = {"f": "field=", "c": "column=", "j": "json=", "e": "regex=", "d": "delimiter=", "q": "quoted",
         "i": "ignore-case", "z": "zero-terminated", "m": "memory=", "t": "threads=", "T": "temp-dir=", "n": "limit=",
         "o": "output=", "h": "help"}
COMMANDS = ("top", "count", "distinct", "once", "at-most", "intersect", "subtract", "bloom build")
DIVIDERS = {"intersect": "with=", "subtract": "minus="}
MOST_TASKS = 10000  # of one step: each task of the next takes a path from every one as an argument

Option = tuple[str, str]  # its name as above, and its value


def spelled(option: str) -> str:
    return "--" + option.rstrip("=")


def as_words(options: list[Option]) -> list[str]:
    return [word for name, value in options for word in ([spelled(name), value] if "=" in name else [spelled(name)])]


@dataclass
class Operand:
    paths: list[str]
    options: list[str] = field(default_factory=list)  # its own selector and --match


@dataclass
class Request:
    command: str
    options: list[Option]
    operands: list[Operand] = field(default_factory=list)
    times: str = ""  # the N of at-most

    def given(self, *names: str) -> list[Option]:
        return [option for option in self.options if option[0] in names]

    def words(self, *names: str) -> list[str]:
        return as_words(self.given(*names))

    def value(self, name: str) -> str | None:
        return dict(self.options).get(name)

    def task_count(self, name: str) -> int | None:
        text = self.value(name)
        if text is not None and not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= MOST_TASKS):
            raise usage_error(f"{spelled(name)} takes a whole number from 1 to {MOST_TASKS}")
        return None if text is None else int(text)


def scan(words: list[str]) -> list[Option]:
    """The options and, under the name "", the other words, in their order."""
    short = "".join(letter + ":" * name.endswith("=") for letter, name in SHORT.items())
    names = {spelled(name): name for name in LONG} | {f"-{letter}": name for letter, name in SHORT.items()}
    scanned: list[Option] = []
    while words:
        try:
            options, rest = getopt.getopt(words, short, LONG)
        except getopt.GetoptError as error:
            raise usage_error(f"{error}; see hashcut-dask --help") from None
        scanned += [(names[flag], value) for flag, value in options]
        taken = words[:len(words) - len(rest)]
        plain = len(rest) if taken.count("--") > [value for _, value in options].count("--") else 1
        scanned += [("", word) for word in rest[:plain]]
        words = rest[plain:]
    return scanned


def group_operands(command: str, scanned: list[Option]) -> list[Operand]:
    divider = DIVIDERS.get(command)
    if divider and all(name != divider for name, _ in scanned):
        return [Operand([value]) for name, value in scanned if not name]
    operands = [Operand([])]
    for name, value in scanned:
        if name == divider:
            operands.append(Operand([value]))
        elif name in DIVIDERS.values():
            raise usage_error(f"{command} takes no {spelled(name)}")
        elif not name:
            operands[-1].paths.append(value)
    return operands


def share_out(options: list[Option], operands: list[Operand], what: str) -> None:
    if len(options) not in (0, 1, len(operands)):
        raise usage_error(f"{len(options)} {what} were given for {len(operands)} operands; give one, or one each")
    for index, operand in enumerate(operands if options else []):
        operand.options += as_words([options[index % len(options)]])


def check_options(request: Request) -> None:
    for name, _ in request.given(*REFUSED):
        raise usage_error(f"{spelled(name)} cannot be honoured: {REFUSED[name]}")
    builds_filter = request.command == "bloom build"
    for name, _ in request.given(*(RESULT if builds_filter else FILTER)):
        raise usage_error(f"{request.command} takes no {spelled(name)}")
    if builds_filter and not request.value("output="):
        raise usage_error("bloom build needs -o FILTER")
    if request.value("order=") == "input":
        raise usage_error("--order input cannot be honoured: positions do not travel between the tasks")
    if request.value("scheduler=") is not None and not request.value("work-dir="):
        raise usage_error("--scheduler needs --work-dir DIR, a directory that every worker sees at the same path")
    request.task_count("slices=")
    request.task_count("parts=")


def parse(words: list[str]) -> Request | None:
    """None asks for the help text."""
    scanned = scan(words)
    if not scanned or ("help", "") in scanned:
        return None

    def take_word() -> str:
        index = next((index for index, (name, _) in enumerate(scanned) if not name), None)
        return "" if index is None else scanned.pop(index)[1]

    command = take_word()
    command = f"bloom {take_word()}" if command == "bloom" else "distinct" if command == "union" else command
    if command not in COMMANDS:
        raise usage_error(f"{command!r} does not run on a cluster; these do: {', '.join(COMMANDS)}")
    request = Request(command, [option for option in scanned if option[0]])
    if command == "at-most":
        request.times = take_word()
    check_options(request)
    request.operands = group_operands(command, scanned)
    if not request.operands or not all(operand.paths for operand in request.operands):
        raise usage_error("name the files to read; the workers cannot share standard input")
    share_out(request.given(*SELECTORS), request.operands, "selectors")
    share_out(request.given("match="), request.operands, "--match options")
    return request

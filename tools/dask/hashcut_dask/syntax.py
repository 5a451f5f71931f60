"""The options that there are: hashcut's, as `hashcut docs options` lists them, and the driver's own."""

from __future__ import annotations

import getopt
import json
import os
import shutil
import subprocess
from dataclasses import dataclass

from .errors import Failure, usage_error

COMMANDS = ("top", "count", "distinct", "once", "at-most", "at-least", "intersect", "subtract", "diff", "bloom build")
OWN_OPTIONS = ("scheduler", "work-dir", "slices", "parts", "hashcut")


@dataclass(frozen=True)
class Word:
    """An option as it was given or, with no name, another word of the command line."""
    name: str
    value: str | None  # None for a flag

    def spelled(self) -> list[str]:
        return [f"--{self.name}", *([] if self.value is None else [self.value])]


def find_program(words: list[str]) -> str:
    """A bare name is left for each machine to find on its own PATH."""
    program = "hashcut"
    for word, following in zip(words, [*words[1:], ""]):
        if word == "--":
            break
        if word.partition("=")[0] == "--hashcut":
            program = word.partition("=")[2] or following
    if not shutil.which(program):
        raise Failure(f"cannot find the program {program!r}; put it on the PATH, or pass --hashcut PROGRAM")
    return os.path.abspath(program) if os.sep in program else program


class Syntax:
    def __init__(self, program: str) -> None:
        done = subprocess.run([program, "docs", "options"], stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode != 0:
            raise Failure(f"{program!r} does not list its options; use the hashcut that came with this driver")
        self.roles = {command: dict.fromkeys(OWN_OPTIONS, "session") for command in COMMANDS}
        self.takes_value = dict.fromkeys(OWN_OPTIONS, True)
        self.letters: dict[str, str] = {}
        for option in map(json.loads, done.stdout.splitlines()):
            if option["command"] in COMMANDS:
                self.roles[option["command"]][option["name"]] = option["role"]
                self.takes_value[option["name"]] = bool(option["value"])
                if option["letter"]:
                    self.letters[option["letter"]] = option["name"]

    def scan(self, words: list[str]) -> list[Word]:
        short = "".join(letter + ":" * self.takes_value[name] for letter, name in self.letters.items())
        long = [name + "=" * takes_value for name, takes_value in self.takes_value.items()]
        scanned: list[Word] = []
        while words:
            try:
                options, rest = getopt.getopt(words, short, long)
            except getopt.GetoptError as error:
                raise usage_error(f"{error}; see hashcut-dask --help") from None
            for flag, value in options:
                name = flag[2:] or self.letters[flag[1]]
                scanned.append(Word(name, value if self.takes_value[name] else None))
            taken = words[:len(words) - len(rest)]
            plain = len(rest) if taken.count("--") > [value for _, value in options].count("--") else 1
            scanned += [Word("", word) for word in rest[:plain]]
            words = rest[plain:]
        return scanned

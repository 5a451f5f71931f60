import os
import signal
import subprocess
import sys
import tempfile

from .arguments import USAGE, Request, parse
from .cluster import connect
from .difference import DiffPlan
from .errors import Failure
from .files import check_unchanged, check_writable, take_snapshot, work_directory
from .plan import Plan, local_trial
from .syntax import Syntax, find_program


def check_options(request: Request, program: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(local_trial(request, program, folder), stdin=subprocess.DEVNULL, capture_output=True,
                              text=True, errors="replace")
    if done.returncode == 2:
        raise Failure(done.stderr.strip().replace(folder + os.sep, ""), 2)


def run(request: Request, program: str) -> int:
    check_options(request, program)
    inputs = [path for operand in request.operands for path in operand.paths]
    snapshot = take_snapshot(inputs)
    if (output := request.value("output")) not in (None, "-"):
        check_writable(str(output))
    shows_progress = bool(request.given("progress") or sys.stderr.isatty()) and not request.given("no-progress")
    parent = request.value("work-dir") or os.environ.get("TMPDIR") or "/var/tmp"

    with work_directory(parent, inputs) as work_dir:
        with connect(request.value("scheduler"), request.task_count("threads") or 1, work_dir,
                     shows_progress) as cluster:
            plan = (DiffPlan if request.command == "diff" else Plan)(request, program, cluster)
            merge = plan.run()
        check_unchanged(inputs, snapshot)
        for warning in plan.warnings:
            print(warning, file=sys.stderr)
        cluster.show("merging", is_last=True)
        status = subprocess.run(merge, stdin=subprocess.DEVNULL).returncode or plan.status
    return status if status >= 0 else 128 - status


def main(words: list[str]) -> int:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda caught, _: sys.exit(128 + caught))  # unwinds, and so cleans up
    try:
        if words not in ([], ["--help"], ["-h"]):
            program = find_program(words)
            if request := parse(words, Syntax(program)):
                return run(request, program)
        print(USAGE, end="", file=sys.stdout if words else sys.stderr)
        return 0 if words else 2
    except (Failure, OSError) as error:
        message = str(error)
        print(message if message.startswith("hashcut: ") else f"hashcut-dask: {message}", file=sys.stderr)
        return error.status if isinstance(error, Failure) else 1

import os
import shutil
import signal
import subprocess
import sys

from .arguments import USAGE, Request, parse
from .cluster import connect
from .errors import Failure
from .files import check_unchanged, check_writable, take_snapshot, work_directory
from .plan import Plan, local_trial


def find_program(request: Request) -> str:
    """A bare name is left for each machine to find on its own PATH."""
    program = request.value("hashcut=") or "hashcut"
    if not shutil.which(program):
        raise Failure(f"cannot find the program {program!r}; put it on the PATH, or pass --hashcut PROGRAM")
    return os.path.abspath(program) if os.sep in program else program


def check_options(request: Request, program: str) -> None:
    if trial := local_trial(request, program):
        done = subprocess.run(trial, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
        if done.returncode == 2:
            raise Failure(done.stderr.strip(), 2)


def run(request: Request) -> int:
    program = find_program(request)
    check_options(request, program)
    inputs = [path for operand in request.operands for path in operand.paths]
    snapshot = take_snapshot(inputs)
    if (output := request.value("output=")) not in (None, "-"):
        check_writable(str(output))
    shows_progress = bool(request.given("progress") or sys.stderr.isatty()) and not request.given("no-progress")
    parent = request.value("work-dir=") or os.environ.get("TMPDIR") or "/var/tmp"

    with work_directory(parent, inputs) as work_dir:
        with connect(request.value("scheduler="), request.task_count("threads=") or 1, work_dir,
                     shows_progress) as cluster:
            plan = Plan(request, program, cluster)
            merge = plan.run()
        check_unchanged(inputs, snapshot)
        for warning in plan.warnings:
            print(warning, file=sys.stderr)
        cluster.show("merging", is_last=True)
        status = subprocess.run(merge, stdin=subprocess.DEVNULL).returncode
    return status if status >= 0 else 128 - status


def main(words: list[str]) -> int:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda caught, _: sys.exit(128 + caught))  # unwinds, and so cleans up
    try:
        request = parse(words)
        if request:
            return run(request)
        print(USAGE, end="", file=sys.stdout if words else sys.stderr)
        return 0 if words else 2
    except (Failure, OSError) as error:
        message = str(error)
        print(message if message.startswith("hashcut: ") else f"hashcut-dask: {message}", file=sys.stderr)
        return error.status if isinstance(error, Failure) else 1

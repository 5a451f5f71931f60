"""Runs shell commands, and measures their time and memory from outside."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


class BenchmarkError(Exception):
    pass


@dataclass
class Run:
    seconds: float
    peak_bytes: int = 0
    failure: str = ""  # why it did not finish
    written_bytes: int = 0  # to files


def use_programs(hashcut: Path, *folders: Path) -> None:
    """Puts them in front of PATH, so that a command reads as a user would type it."""
    if hashcut.name != "hashcut" or not os.access(hashcut, os.X_OK):
        raise BenchmarkError(f"{hashcut} is not a program called hashcut; build it, or pass --hashcut FILE")
    first = [str(folder.absolute()) for folder in (hashcut.parent, *folders)]
    os.environ.update(PATH=os.pathsep.join([*first, os.environ["PATH"]]), LC_ALL="C")


def output_of(command: str, folder: Path | None = None) -> str:
    done = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=folder, stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        raise BenchmarkError(f"this failed with status {done.returncode}: {command}")
    return done.stdout.strip()


def measure(command: str, folder: Path, output: Path = Path(os.devnull), limit: float = 600) -> Run:
    """The peak is that of the command's largest process. GNU time reports it: a child of Python would inherit ours.

    A command may time itself, and write the seconds to the file that $OWN_SECONDS names.
    """
    with (tempfile.NamedTemporaryFile("r") as report, tempfile.NamedTemporaryFile("r") as own_seconds,
          tempfile.TemporaryFile("w+") as errors, output.open("w") as out):
        start = time.perf_counter()
        process = subprocess.Popen(["time", "-f", "%M %O", "-o", report.name, "bash", "-c", command], cwd=folder,
                                   stdin=subprocess.DEVNULL, stdout=out, stderr=errors, start_new_session=True,
                                   env={**os.environ, "OWN_SECONDS": own_seconds.name})
        timer = threading.Timer(limit, os.killpg, (process.pid, signal.SIGKILL))
        try:
            timer.start()
            status = process.wait()
            seconds = time.perf_counter() - start
        finally:
            timer.cancel()
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
        if status == 0:
            kibibytes, sectors = map(int, report.read().split())
            return Run(float(own_seconds.read() or seconds), kibibytes * 1024, written_bytes=sectors * 512)
        if seconds >= limit:
            return Run(seconds, failure=f"stopped after {limit:.1f} s")
        errors.seek(0)
        return Run(seconds, failure=f"status {status}: {errors.read().strip()[-300:]}")


def describe_machine() -> str:
    cpuinfo = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.split(":")[1].strip() for line in cpuinfo if line.startswith("model name")), os.uname().machine)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return f"{model}, {len(os.sched_getaffinity(0))} cores, {memory:.0f} GiB"


def run_main(main: Callable[[], int]) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))  # unwinds, and so stops the command
    try:
        sys.exit(main())
    except (BenchmarkError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"benchmark: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)

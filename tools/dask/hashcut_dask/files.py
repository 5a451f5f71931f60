"""The driver's checks of the input and output, and its work directory."""

import os
import shutil
import stat
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import Failure, usage_error

Snapshot = dict[str, tuple[int, int, int]]  # inode, size and time of change, by path


def take_snapshot(paths: list[str]) -> Snapshot:
    snapshot: Snapshot = {}
    for path in paths:
        if path == "-" or path.startswith(("/dev/fd/", "/dev/stdin", "/proc/self/")):
            raise usage_error(f"the workers cannot share {path!r}; save it to a file first")
        mode = os.stat(path).st_mode
        if not stat.S_ISREG(mode) and not stat.S_ISDIR(mode):
            raise usage_error(f"{path!r} is neither a file nor a directory; save what it gives to a file first")
        inside = [os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names]
        for file in inside if stat.S_ISDIR(mode) else [path]:
            with suppress(FileNotFoundError):  # a broken link
                status = os.stat(file)
                snapshot[file] = (status.st_ino, status.st_size, status.st_mtime_ns)
    return snapshot


def check_unchanged(paths: list[str], before: Snapshot) -> None:
    """Each task works out its slice from the sizes that it sees, so slices of a changing input would not meet."""
    for file, _ in sorted(before.items() ^ take_snapshot(paths).items()):
        raise Failure(f"{file!r} changed while it was read; run the job on a copy, or on rotated logs")


def check_writable(output: str) -> None:
    path = Path(output).resolve()
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise Failure(f"cannot write {output!r}; name a file in a directory that you may write to")


@contextmanager
def work_directory(parent: str, inputs: list[str]) -> Iterator[str]:
    for path in inputs:
        if Path(parent).resolve().is_relative_to(Path(path).resolve()):
            raise usage_error(f"the work directory is inside the input {path!r}; pass another --work-dir")
    try:
        folder = tempfile.mkdtemp(prefix="hashcut-dask-", dir=os.path.abspath(parent))
    except OSError as error:
        raise Failure(f"cannot use {parent!r}: {error.strerror}; pass another --work-dir") from None
    try:
        yield folder
    finally:
        # Under a new name no task can add to it by path, and those still running see that the job is over.
        doomed = f"{folder}.ended"
        os.rename(folder, doomed)
        for _ in range(50):
            shutil.rmtree(doomed, ignore_errors=True)
            if not os.path.exists(doomed):
                break
            time.sleep(0.1)
        else:
            shutil.rmtree(doomed)

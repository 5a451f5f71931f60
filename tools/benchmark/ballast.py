"""Holds most of the machine's memory, so that the page cache is too small for what a job reads and spills."""

import mmap
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from measure import BenchmarkError


@contextmanager
def memory_left(amount: int | None) -> Iterator[None]:
    """Leaves that many bytes to programs and the page cache meanwhile, or all of them."""
    if amount is None:
        yield
        return
    if meminfo("SwapTotal") > 0:
        raise BenchmarkError("the page cache cannot be kept small while there is swap; run swapoff -a first")
    with subprocess.Popen([sys.executable, __file__, str(amount)], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as holder:
        if not holder.stdout or not holder.stdout.readline():
            raise BenchmarkError("the memory could not be held")
        yield
        if holder.poll() is not None:
            raise BenchmarkError("the machine ran out of memory, and the run had a larger page cache than it should")


def meminfo(name: str) -> int:
    lines = Path("/proc/meminfo").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(f"{name}:"))


def hold_all_but(amount: int) -> None:
    """Until standard input ends. If memory runs out, the kernel is to end this process and no other."""
    Path("/proc/self/oom_score_adj").write_text("1000")
    size = max(meminfo("MemAvailable") - amount, mmap.PAGESIZE)
    with mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE) as memory:
        memory.madvise(mmap.MADV_HUGEPAGE)
        for offset in range(0, size, mmap.PAGESIZE):
            memory[offset] = 1
        print("held", flush=True)
        sys.stdin.read()


if __name__ == "__main__":
    hold_all_but(int(sys.argv[1]))

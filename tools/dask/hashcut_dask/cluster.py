"""Runs the steps of a job on Dask, one after another."""

from __future__ import annotations

import asyncio
import json
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from . import task
from .errors import Failure

Command = tuple[list[str], list[str]]  # hashcut with its options, and the paths to read
RETRIES = 2


@dataclass
class Outcome:
    output: str  # a path
    messages: str

    def statistic(self, name: str) -> int:
        return int(json.loads(Path(f"{self.output}.json").read_text())[name])


class Cluster:
    def __init__(self, client: Any, work_dir: str, shows_progress: bool) -> None:
        self.client, self.work_dir, self.shows_progress = client, work_dir, shows_progress
        if not client.nthreads():
            self.show("waiting for a worker", is_last=True)
            client.wait_for_workers(1)
        self.threads = max(sum(client.nthreads().values()), 1)

    def show(self, text: str, is_last: bool) -> None:
        if self.shows_progress:
            end = "\r" if sys.stderr.isatty() and not is_last else "\n"
            print(f"hashcut-dask: {text}", end=end, file=sys.stderr, flush=True)

    def run(self, step: str, commands: list[Command]) -> list[Outcome]:
        """The first command that fails for good ends the job."""
        distributed = import_module("distributed")
        run_task, directory, work_dir = task.run_task, os.getcwd(), self.work_dir

        # Dask tries plain pickle first, which would send a module's function by name. A closure defeats it.
        def hashcut(words: list[str], paths: list[str]) -> tuple[int, str, str]:
            return run_task(words, paths, directory, work_dir)

        futures = [self.client.submit(hashcut, *command, pure=False, retries=RETRIES) for command in commands]
        outcomes: dict[str, Outcome] = {}
        self.show(f"{step}: 0 of {len(futures)} tasks done", is_last=False)
        for future in distributed.as_completed(futures):
            try:
                status, messages, output = future.result()
            except (Exception, asyncio.CancelledError) as error:
                raise Failure(f"{step} failed: {error or 'the scheduler has gone'}; see the cluster's logs") from None
            if status != 0:
                raise Failure(messages.strip(), status)
            outcomes[future.key] = Outcome(output, messages.strip())
            future.release()  # or Dask would run it again when its worker dies
            self.show(f"{step}: {len(outcomes)} of {len(futures)} tasks done", len(outcomes) == len(futures))
        return [outcomes[future.key] for future in futures]


@contextmanager
def connect(scheduler: str | None, task_threads: int, work_dir: str, shows_progress: bool) -> Iterator[Cluster]:
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise Failure(f"{sys.executable} has no Dask; install python3-distributed (Debian) or distributed "
                      "(conda-forge, pip), or start hashcut-dask with a Python that has it") from None
    import_module("cloudpickle").register_pickle_by_value(task)
    with ExitStack() as stack:
        address: Any = scheduler
        if scheduler is None:
            logging.disable(logging.WARNING)
            # The tasks are processes already, so one worker in this process can run them all.
            address = stack.enter_context(distributed.LocalCluster(
                processes=False, protocol="tcp://", host="127.0.0.1", dashboard_address="127.0.0.1:0",
                worker_dashboard_address="127.0.0.1:0", scheduler_kwargs={"dashboard": False},
                n_workers=1, threads_per_worker=max(import_module("dask.system").CPU_COUNT // task_threads, 1),
                local_directory=work_dir, memory_limit=0))
        try:
            client = stack.enter_context(distributed.Client(address))
        except (OSError, ValueError) as error:
            raise Failure(f"cannot reach the scheduler {scheduler}: {error}") from None
        yield Cluster(client, work_dir, shows_progress)

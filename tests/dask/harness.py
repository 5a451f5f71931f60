"""A real Dask cluster on loopback, and a folder in which to run hashcut and hashcut-dask."""

import json
import os
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HASHCUT = str(Path(os.environ["HASHCUT"]).resolve())
PATIENCE = 300


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(condition)
        time.sleep(0.02)
    return value


class LoopbackCluster:
    """Its processes start in a folder of their own, and cannot import the driver."""

    def __init__(self, workers):
        self.home = tempfile.TemporaryDirectory()
        self.processes = []
        contact = Path(self.home.name, "scheduler.json")
        self.start("dask_scheduler", "--port", "0", "--scheduler-file", contact)
        wait_for(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        self.address = json.loads(contact.read_text())["address"]
        for _ in range(workers):
            self.add_worker()

    def start(self, program, *arguments):
        self.processes.append(subprocess.Popen(
            [sys.executable, "-m", f"distributed.cli.{program}", "--host", "127.0.0.1", "--no-dashboard",
             "--dashboard-address", "127.0.0.1:0", *arguments],
            cwd=self.home.name, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))

    def add_worker(self):
        self.start("dask_worker", self.address, "--no-nanny", "--nthreads", "1", "--local-directory", self.home.name)

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()
        self.home.cleanup()


class DriverTest(unittest.TestCase):
    cluster = None

    @classmethod
    def start_cluster(cls, workers):
        cls.cluster = LoopbackCluster(workers)
        cls.addClassCleanup(cls.cluster.close)

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.work = self.folder / "work"
        self.work.mkdir()

    def hashcut(self, *arguments):
        return subprocess.run([HASHCUT, *arguments], cwd=self.folder, stdout=subprocess.PIPE, check=True).stdout

    def write(self, name, content):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(content)

    def generate(self, name, arguments):
        self.write(name, self.hashcut("gen", *arguments.split()))

    def start_driver(self, *arguments, program=HASHCUT):
        scheduler = ["--scheduler", self.cluster.address] if self.cluster else []
        driver = subprocess.Popen(
            [sys.executable, ROOT / "tools/dask/hashcut-dask", "--hashcut", program, "--work-dir", "work", "--slices",
             "3", "--parts", "4", *scheduler, *arguments],
            cwd=self.folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(driver.kill)
        return driver

    def finish(self, driver, status=0):
        """Returns its output and its messages."""
        output, messages = driver.communicate(timeout=PATIENCE)
        self.assertEqual(driver.returncode, status, messages)
        self.assertNotIn(b"Traceback", messages)
        self.assertEqual(list(self.work.iterdir()), [])
        return output, messages.decode()

    def assert_same_answer(self, *arguments):
        with self.subTest(arguments):
            keeps_order = arguments[0] in ("top", "count", "diff") or "--total" in arguments
            expected = self.hashcut(arguments[0], *([] if keeps_order else ["--order", "key"]), *arguments[1:])
            self.assertTrue(expected)
            self.assertEqual(self.finish(self.start_driver(*arguments))[0], expected)

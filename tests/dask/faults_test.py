"""Workers and tasks that die, and jobs that fail. A wrapper around hashcut makes each fault strike at a known step."""

import os
import shlex
import signal

from harness import HASHCUT, DriverTest, wait_for


def is_running(process_id):
    try:
        with open(f"/proc/{process_id}/stat") as status:
            return status.read().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Faults(DriverTest):
    @classmethod
    def setUpClass(cls):
        cls.start_cluster(workers=3)

    def setUp(self):
        super().setUp()
        self.generate("a", "queries -n 100000 --distinct 20000")

    def start_with_fault(self, step, fault, *job):
        """The first task whose arguments hold `step` runs the shell code `fault`, in which $real is hashcut."""
        wrapper = self.folder / "wrapper"
        wrapper.write_text(f"""#!/bin/sh
real={shlex.quote(HASHCUT)}
case "$*" in *"{step}"*"--output "*) if mkdir struck 2>/dev/null; then {fault}; fi ;; esac
exec "$real" "$@"
""")
        wrapper.chmod(0o755)
        return self.start_driver(*job, program=wrapper)

    def test_a_killed_worker_loses_and_doubles_nothing(self):
        # The task outlives its worker and leaves a whole output, which must not be counted beside the repeat's.
        for step in ("--slice 2/3", "--step group"):
            with self.subTest(step):
                living = [process for process in self.cluster.processes if process.poll() is None]
                driver = self.start_with_fault(step, "kill -9 $PPID", "count", "a")
                self.assertEqual(self.finish(driver)[0], self.hashcut("count", "a"))
                self.assertEqual([process.returncode for process in living if process.poll()], [-signal.SIGKILL])
                (self.folder / "struck").rmdir()
                self.cluster.add_worker()

    def test_a_killed_task_is_repeated(self):
        driver = self.start_with_fault("--slice 1/3", '"$real" "$@"; kill -9 $$', "count", "a")
        self.assertEqual(self.finish(driver)[0], self.hashcut("count", "a"))
        self.assertTrue((self.folder / "struck").exists())

    def test_a_task_that_is_always_killed_ends_the_job(self):
        driver = self.start_with_fault("--slice 1/3", "rmdir struck; kill -9 $$", "count", "a")
        output, messages = self.finish(driver, status=1)
        self.assertEqual(output, b"")
        self.assertIn("killed by signal 9", messages)

    def test_bad_input_gives_hashcuts_message_and_keeps_the_old_output(self):
        self.write("numbers", b"1\n" * 50000 + b"seven\n")
        self.write("out", b"old")
        messages = self.finish(self.start_driver("once", "--int", "numbers", "-o", "out"), status=1)[1]
        self.assertRegex(messages, r"^hashcut: .*numbers")
        self.assertEqual((self.folder / "out").read_bytes(), b"old")

    def test_an_input_that_grows_is_an_error(self):
        output, messages = self.finish(self.start_with_fault("--slice 3/3", "echo more >>a", "count", "a"), status=1)
        self.assertEqual(output, b"")
        self.assertIn("changed while it was read", messages)

    def test_a_signal_stops_the_tasks_and_cleans_up(self):
        driver = self.start_with_fault("--slice 1/3", "echo $$ >id; mv id task; exec sleep 1000", "count", "a")
        wait_for(lambda: (self.folder / "task").exists() or driver.poll() is not None)
        os.kill(driver.pid, signal.SIGTERM)
        self.assertEqual(self.finish(driver, status=128 + signal.SIGTERM)[0], b"")
        task = int((self.folder / "task").read_text())
        wait_for(lambda: not is_running(task))

"""What a worker runs. It is sent along by value, so that workers need only hashcut, and imports nothing of ours."""

import os
import subprocess
import uuid


def run_task(command: list[str], paths: list[str], directory: str, work_dir: str) -> tuple[int, str, str]:
    """Returns the exit status, the messages and the output's path, with hashcut's statistics beside it in PATH.json.

    Every attempt has an output of its own, and the next step reads only those that were returned. So an attempt that is
    cut short, or made twice, cannot lose or double a record.
    """
    host = os.uname().nodename
    for needed in (work_dir, directory):
        if not os.path.isdir(needed):
            return 1, f"the worker on {host} cannot see {needed}; use directories that all machines share", ""
    output = os.path.join(work_dir, uuid.uuid4().hex)
    words = [*command, "--output", output, "--stats-json", f"{output}.json", "--", *paths]
    try:
        process = subprocess.Popen(words, cwd=directory, text=True, errors="backslashreplace",
                                   stdin=subprocess.DEVNULL, stderr=subprocess.PIPE)
    except OSError as error:
        return 1, f"the worker on {host} cannot run {command[0]}: {error.strerror}; install it or pass --hashcut", ""

    # Dask cannot interrupt a task, so the driver calls the job off by taking the work directory away.
    while True:
        try:
            messages = process.communicate(timeout=0.25)[1]
            break
        except subprocess.TimeoutExpired:
            if not os.path.isdir(work_dir):
                process.kill()
                process.communicate()
                return 1, "the job was called off", ""
    if process.returncode < 0:
        raise ChildProcessError(f"hashcut was killed by signal {-process.returncode} on {host}")  # Dask tries again
    return process.returncode, messages, output

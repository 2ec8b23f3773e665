"""One verified measurement of one contender, as a whole process."""

import json
import os
import subprocess
import threading
import time
from contextlib import closing
from http.client import HTTPConnection

from tests.benchmarks.comparing import InvalidRunError
from tests.benchmarks.processes import LIMIT_SECONDS, environment, mock_agent, scratch
from tests.benchmarks.workloads import workload_named


def measure(contender, workload_name):
    workload = workload_named(workload_name)
    with mock_agent("tests.benchmarks.mock_agent", workload_name) as port, scratch() as folder:
        _tally(port)  # Answered only once the agent is serving.
        plan = workload.plan(f"http://127.0.0.1:{port}")
        command = contender.command(plan, folder)
        started_at = time.time()
        used = run_measured(command, folder)
        tally = _tally(port)
        found = tally["requests"], tally["steps"], contender.passed_checks(folder, workload.answers())
    requests = workload.steps * (2 if plan["tool"] else 1)
    expected = requests, workload.steps, workload.steps * len(plan["checks"])
    if found != expected:
        raise InvalidRunError(f"Requests, steps with their history, and passed checks are {found}, not {expected}.")
    start_up_s = tally["first_request_at"] - started_at
    return used | {"start_up_s": start_up_s, "played_s": used["wall_s"] - start_up_s}


def _tally(port):
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        connection.request("GET", "/tally")
        return json.load(connection.getresponse())


def run_measured(command, folder):
    with (folder / "stdout").open("w") as stdout, (folder / "stderr").open("w") as stderr:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=environment(folder), stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr
        )
        limit = threading.Timer(LIMIT_SECONDS, process.kill)
        limit.start()
        try:
            # Unlike Popen.wait, this gives the peak memory of the one process.
            _, status, usage = os.wait4(process.pid, 0)
        finally:
            limit.cancel()
        wall_s = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        output = "".join((folder / name).read_text()[-2000:] for name in ("stdout", "stderr"))
        raise InvalidRunError(f"It exited with {process.returncode} after {wall_s:.0f} s:\n{output}")
    return {"wall_s": wall_s, "cpu_s": usage.ru_utime + usage.ru_stime, "peak_mb": usage.ru_maxrss * 1024 / 1e6}

"""Replays the same conversations against an agent behind HTTP, and against a Python function."""

import json
import shutil
from pathlib import Path

from tests.benchmarks.comparing import Target, compete, machine, medians, parser_for, ratio, require, targets
from tests.benchmarks.contenders import Runjury
from tests.benchmarks.measure import measure, run_measured
from tests.benchmarks.processes import PLAYERS, scratch
from tests.benchmarks.workloads import WORKLOADS

WORKLOAD = WORKLOADS["replay"]
COLUMNS = {"wall_s": ("Wall s", ".2f"), "cpu_s": ("CPU s", ".2f"), "peak_mb": ("Peak MB", ".0f")}


class OverHttp(Runjury):
    how = ", a model agent over HTTP"

    def measure(self):
        return measure(self, "replay")


class OnAFunction(Runjury):
    def __init__(self, function, kind):
        self.how = f", {kind} function"
        self._function = function
        super().__init__()

    def measure(self):
        plan = WORKLOAD.plan("http://127.0.0.1")
        with scratch() as folder:
            command = self.command(plan, folder)
            self._put_in_the_function(folder / "suite.json")
            used = run_measured(command, folder)
            passed = self.passed_checks(folder, WORKLOAD.answers())
        require("Passed checks", passed, WORKLOAD.steps * len(plan["checks"]))
        return used

    def _put_in_the_function(self, file: Path):
        shutil.copy(PLAYERS / "function_agent.py", file.parent)
        file.with_name("answers.json").write_text(json.dumps([WORKLOAD.messages(), WORKLOAD.answers()]))
        agent = {"identifier": "support", "function": f"function_agent:{self._function}"}
        file.write_text(json.dumps(json.loads(file.read_text()) | {"models": [], "agents": [agent]}))


CONTENDERS = {"http": OverHttp(), "plain": OnAFunction("plain", "a plain"), "async": OnAFunction("awaited", "an async")}

arguments = parser_for("functions", __doc__, CONTENDERS, runs=(5, "runs of each contender")).parse_args()
results = compete(CONTENDERS, dict.fromkeys(arguments.contenders, arguments.runs), lambda one: one.measure())
print(f"{WORKLOAD}. Medians on {machine()}.\n\n{medians(CONTENDERS, results, COLUMNS)}\n")
over_http = {kind: ratio(results, "wall_s", kind, "http") for kind in ("plain", "async")}
print(
    targets(
        *(Target(f"Replay, {kind} function: time over HTTP's", over_http[kind], "at most", 1) for kind in over_http)
    )
)

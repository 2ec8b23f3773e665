"""One server on SQLite, fed by one OTLP exporter."""

import sqlite3
import time
from contextlib import closing

import httpx

from deploy.local.programs import python_with
from tests.benchmarks.comparing import require
from tests.benchmarks.processes import LIMIT_SECONDS, scratch, serving, wait_until
from tests.benchmarks.product import runjury_serve, verify_stored, wait_until_counted
from tests.benchmarks.stream.turns import OBSERVED_AGENT, WARM_UP, following, message, otlp_requests
from tests.benchmarks.workloads import ANSWER, CHECKS

MLFLOW_VERSION = "3.18.0"


class Embedded:
    title = "Runjury embedded, by OTLP, four checks"

    def install(self):
        """It is the checkout's own."""

    def measure(self, sizes):
        with scratch() as folder, runjury_serve(folder) as (server, api):
            api.apply({"agents": [OBSERVED_AGENT]})
            headers = {"Authorization": f"Bearer {api.key}"}
            figures, total = _export(server, headers, sizes.turns, lambda turns: wait_until_counted(api, turns))
            verify_stored(api, list(map(message, range(total))), ANSWER, len(CHECKS))
        return figures


class Mlflow:
    title = f"MLflow {MLFLOW_VERSION}, by OTLP, no checks"

    def install(self):
        self._python = python_with("mlflow", [f"mlflow=={MLFLOW_VERSION}"])

    def measure(self, sizes):
        command = [self._python, "-m", "mlflow", "server", "--backend-store-uri", "sqlite:///mlflow.db"]
        variables = {"MLFLOW_DISABLE_TELEMETRY": "true", "PATH": f"{self._python.parent}:/usr/bin:/bin"}
        with (
            scratch() as folder,
            serving([*command, "--host", "127.0.0.1"], folder, "/health", **variables) as server,
            closing(sqlite3.connect(folder / "mlflow.db", timeout=60)) as database,
        ):

            def spans(condition="1", *values):
                return database.execute(f"SELECT count(*) FROM spans WHERE {condition}", values).fetchall()[0][0]

            def wait_for(turns):
                wait_until(lambda: spans() >= turns, "Storing")

            figures, total = _export(server, {"x-mlflow-experiment-id": "0"}, sizes.turns, wait_for)
            require("Stored spans that hold the answer", spans("instr(content, ?)", ANSWER), total)
        return figures


def _export(server, headers, count, wait_for):
    """The figures, and how many turns were sent in all."""
    # A server may answer while its other workers are still starting, which would count against its rate.
    wait_until(server.is_idle, "Coming to rest")
    figures = {"idle_mb": server.resident_mb(), "start_up_s": server.start_up_s}
    headers = headers | {"Content-Type": "application/x-protobuf"}
    with httpx.Client(base_url=server.url, headers=headers, timeout=LIMIT_SECONDS) as client:
        for numbers in (WARM_UP, following(WARM_UP, count)):
            requests, started = otlp_requests(numbers), time.perf_counter()
            for request in requests:
                reply = client.post("/v1/traces", content=request)
                require(f"The status of the reply {reply.content[:200]}", reply.status_code, 200)
            wait_for(numbers.stop)
    return {"turns_per_s": count / (time.perf_counter() - started), **figures}, numbers.stop

"""Publishes turns to each contender, timed until all are stored and their outcomes counted, and prints the medians."""

from tests.benchmarks.comparing import compete, machine, medians, middle, parser_for, ratio, targets
from tests.benchmarks.stream.by_kafka import BareLoop, Services
from tests.benchmarks.stream.by_otlp import Embedded, Mlflow

CONTENDERS = {"embedded": Embedded(), "mlflow": Mlflow(), "services": Services(), "floor": BareLoop()}
COLUMNS = {
    "turns_per_s": ("Turns/s", ",.0f"),
    "p99_s": ("p99 s from publish to counted, at half that rate", ".2f"),
    "idle_mb": ("Idle MB", ",.0f"),
    "start_up_s": ("Start-up s", ".1f"),
}

sizes = parser_for(
    "stream",
    __doc__,
    CONTENDERS,
    mlflow_runs=(1, "runs of MLflow, which take longest"),
    turns=(20_000, "turns that are timed"),
    paced_seconds=(8, "how long the services are fed at half their rate"),
).parse_args()
runs = {name: sizes.mlflow_runs if name == "mlflow" else sizes.runs for name in sizes.contenders}
results = compete(CONTENDERS, runs, lambda contender: contender.measure(sizes))
print(f"{sizes.turns:,} turns, on {machine()}.\n\n{medians(CONTENDERS, results, COLUMNS)}\n")
print(
    targets(
        ("Embedded, turns/s over MLflow's", ratio(results, "turns_per_s", "embedded", "mlflow"), "at least", 5, "×"),
        ("Services, over the bare loop's", ratio(results, "turns_per_s", "services", "floor"), "at least", 1 / 5, "×"),
        ("Services, p99 to counted at half their rate", middle(results, "p99_s", "services"), "under", 2, " s"),
        ("`runjury serve`, idle", middle(results, "idle_mb", "embedded"), "under", 200, " MB"),
        ("`runjury serve`, until ready", middle(results, "start_up_s", "embedded"), "at most", 3, " s"),
    )
)

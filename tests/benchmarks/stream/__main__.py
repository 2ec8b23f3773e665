"""Publishes turns to each contender, timed until all are stored and their outcomes counted, and prints the medians."""

from tests.benchmarks.comparing import Target, compete, machine, medians, middle, parser_for, ratio, targets
from tests.benchmarks.stream.by_kafka import BareLoop, Services
from tests.benchmarks.stream.by_otlp import Embedded, Mlflow

CONTENDERS = {
    "mlflow": Mlflow(),
    "embedded": Embedded(),
    "embedded-release": Embedded(release=True),
    "services-release": Services(release=True),
    "services": Services(),
    "floor": BareLoop(),
}
COLUMNS = {
    "turns_per_s": ("Turns/s", ",.0f"),
    "database_kb": ("kB a turn in PostgreSQL", ".2f"),
    "kafka_kb": ("in Kafka", ".2f"),
    "p99_s": ("p99 s from publish to counted, at half that rate", ".2f"),
    "idle_mb": ("Idle MB", ",.0f"),
    "start_up_s": ("Start-up s", ".1f"),
}

sizes = parser_for(
    "stream",
    __doc__,
    CONTENDERS,
    turns=(20_000, "turns that are timed"),
    mlflow_turns=(5000, "those of MLflow, which is the slowest"),
    paced_seconds=(3, "how long the services are fed at half their rate"),
).parse_args()
results = compete(CONTENDERS, dict.fromkeys(sizes.contenders, sizes.runs), lambda contender: contender.measure(sizes))
print(f"{sizes.turns:,} turns, and {sizes.mlflow_turns:,} for MLflow, on {machine()}.\n")
print(medians(CONTENDERS, results, COLUMNS), end="\n\n")

over_mlflow = ratio(results, "turns_per_s", "embedded", "mlflow")
over_the_release = ratio(results, "turns_per_s", "services", "services-release")
print(
    targets(
        Target("Stream, embedded by OTLP: turns a second over MLflow's", over_mlflow, "at least", 6, goal=10),
        Target("Stream, as services: turns a second over the release's", over_the_release, "at least", 3, goal=6),
        Target("A turn in PostgreSQL", middle(results, "database_kb", "services"), "at most", 2, " kB"),
        Target("A turn in Kafka", middle(results, "kafka_kb", "services"), "at most", 1, " kB"),
        Target("Stream, as services: p99 until counted", middle(results, "p99_s", "services"), "under", 2, " s"),
        Target("`runjury serve`: idle memory", middle(results, "idle_mb", "embedded"), "under", 200, " MB"),
        Target("`runjury serve`: ready after", middle(results, "start_up_s", "embedded"), "at most", 3, " s"),
    )
)

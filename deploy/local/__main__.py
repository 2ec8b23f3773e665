"""Runs Kafka and PostgreSQL on loopback until interrupted. Their data is deleted when they stop."""

import argparse
import signal
import sys
import time
from collections.abc import Callable
from functools import partial

from deploy.local.axe import fetch_axe
from deploy.local.kafka import Kafka, fetch_kafka
from deploy.local.pgbouncer import fetch_pgbouncer
from deploy.local.postgres import Postgres, fetch_postgres
from deploy.local.programs import UnavailableError
from deploy.local.server import StartError
from deploy.local.tools import TOOLS, fetch_tool


def fetch() -> None:
    """What cannot be had is reported and is no error: the tests that need it decide what follows."""
    tools: list[Callable[[], object]] = [partial(fetch_tool, program) for program in TOOLS]
    for fetch_one in (fetch_postgres, fetch_kafka, fetch_pgbouncer, fetch_axe, *tools):
        try:
            fetch_one()
        except UnavailableError as error:
            print(error, file=sys.stderr)


def serve(*, durable: bool) -> None:
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    with Postgres(durable=durable) as postgres, Kafka() as kafka:
        print(f"export RUNJURY_DATABASE_URL={postgres.url}")
        print(f"export RUNJURY_KAFKA_BOOTSTRAP={kafka.bootstrap}", flush=True)
        print("Both are ready. Ctrl-C stops them and deletes their data.", file=sys.stderr)
        while postgres.running and kafka.running:
            time.sleep(0.5)
        sys.exit(f"{kafka.name if postgres.running else postgres.name} stopped by itself.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m deploy.local", description=__doc__)
    parser.add_argument("--fetch", action="store_true", help="download what is missing, and start nothing")
    parser.add_argument("--durable", action="store_true", help="flush PostgreSQL's commits to disk, for measurements")
    arguments = parser.parse_args()
    try:
        if arguments.fetch:
            fetch()
        else:
            serve(durable=arguments.durable)
    except (UnavailableError, StartError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    main()

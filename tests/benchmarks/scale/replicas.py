"""How the work of a service divides between two replicas."""

import re

import httpx
from confluent_kafka import ConsumerGroupState
from confluent_kafka.admin import AdminClient

from tests.benchmarks.processes import wait_until
from tests.benchmarks.scale.readings import stretch
from tests.support.api import NO_TLS

DOUBLED = ("ingest", "evaluator", "aggregator")


def doubled_stretch(deployment, feeder, meter, turns, warm_up):
    """The stretch's figures. `records` has, for each service, how many each of its two processes handled."""
    pairs = {service: (service, deployment.add_replica(service)) for service in DOUBLED}
    admin = AdminClient({"bootstrap.servers": deployment.kafka_bootstrap, "enable.metrics.push": False})
    wait_until(lambda: _rebalanced(admin, deployment.topic_prefix), "Rebalancing", every=0.5)
    feeder.feed(feeder.sent + warm_up)
    before = {name: _handled(deployment, name) for pair in pairs.values() for name in pair}
    figures = stretch(feeder, meter, feeder.sent + turns)
    records = {
        service: {name: _handled(deployment, name) - before[name] for name in pair} for service, pair in pairs.items()
    }
    return figures | {"records": records}


def _rebalanced(admin, prefix):
    theirs = tuple(f"{prefix}.{service}." for service in DOUBLED)
    names = [one.group_id for one in admin.list_consumer_groups().result(30).valid if one.group_id.startswith(theirs)]
    groups = (described.result(30) for described in admin.describe_consumer_groups(names).values())
    return all(group.state == ConsumerGroupState.STABLE and len(group.members) == 2 for group in groups)


def _handled(deployment, name):
    metrics = httpx.get(f"{deployment.url_of(name)}/metrics", verify=NO_TLS).raise_for_status().text
    return sum(map(float, re.findall(r"^runjury_events_handled_total\{.*\} (\S+)$", metrics, re.MULTILINE)))

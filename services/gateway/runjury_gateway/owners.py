"""Which service owns a path."""

import re

from runjury_base.problems import Refused

# The first match wins.
_OWNERS = {
    "judge": re.compile(r"/v1/(analyses|runs/[^/]+/loss-clusters|evaluations/[^/]+/rubrics)(/|$)"),
    "orchestrator": re.compile(r"/v1/(runs|backtests|schedules|evaluations/[^/]+/runs|agents/[^/]+/backtests)(/|$)"),
    "aggregator": re.compile(r"/v1/(turns|threads|usage|labels|agreement|(agents/[^/]+/)?(live-checks|trends))(/|$)"),
    "ingest": re.compile(r"/v1/(events|traces)(/|$)"),
    "alerting": re.compile(r"/v1/(notifications|alerts)(/|$)"),
    "registry": re.compile(
        r"/v1/(apply|suite|models|agents|checks|evaluations|keys|settings|tables|audit|erasures"
        r"|me|people|sessions|tokens|organizations|identity-provider)(/|$)"
    ),
}
SERVICES = tuple(_OWNERS)


def owner_of(path: str) -> str:
    for service, paths in _OWNERS.items():
        if paths.match(path):
            return service
    raise no_such_route()


def no_such_route() -> Refused:
    return Refused(404, "There is no such route. /openapi.json lists them.")

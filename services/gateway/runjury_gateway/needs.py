"""What a path needs before it is passed on: credentials, and capabilities."""

import re

from runjury_contracts.access.callers import Capability

_OPEN = {"/v1/sessions", "/v1/sessions/openid/start", "/v1/sessions/openid/finish"}

# The first match wins. Where the content decides, as in a suite, the service asks for more.
_TABLE: dict[str, tuple[Capability, ...]] = {
    r"trends|live-checks|agents/[^/]+/(live-checks|trends)": ("evaluations",),
    r"evaluations/[^/]+/drafts/from-thread": ("agents", "evaluations", "threads"),
    r"evaluations|runs|schedules|analyses|labels|agreement|tables": ("agents", "evaluations"),
    r"agents|checks|backtests|chat|events|traces|alerts": ("agents",),
    r"turns|threads": ("threads",),
    r"apply|suite|models|keys|usage|settings|notifications|audit|erasures": (),
    r"me|people|sessions|tokens|organizations|identity-provider": (),
}
_NEEDS = [(re.compile(rf"/v1/({paths})(/|$)"), needed) for paths, needed in _TABLE.items()]


def is_open(method: str, path: str) -> bool:
    """Whether it is a way to sign in, and so takes no credentials."""
    return method == "POST" and path in _OPEN


def capabilities_for(path: str) -> tuple[Capability, ...] | None:
    """None for a path that is not in the table. The gateway serves no such path."""
    return next((needed for paths, needed in _NEEDS if paths.match(path)), None)

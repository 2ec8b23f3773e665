"""The stretches of time that pages offer."""

from datetime import UTC, datetime, timedelta
from typing import Any

from runjury_base.problems import invalid_field
from runjury_contracts.live.rates import WINDOWS


def _days(days: object) -> timedelta:
    if not isinstance(days, int) or not 0 < days <= 3650:
        raise invalid_field("days", "must be a whole number from 1 to 3650")
    return timedelta(days)


def days_ago(days: object) -> str:
    return (datetime.now(UTC) - _days(days)).isoformat()


def with_expiry(document: dict[str, Any]) -> dict[str, Any]:
    """With `expires_at` in place of a number of `days`."""
    days = document.pop("days", None)
    return document if days is None else document | {"expires_at": (datetime.now(UTC) + _days(days)).isoformat()}


def bounds(chosen: dict[str, Any]) -> dict[str, str]:
    """`since` and `until` for the API, from a filter's `period`, or from its first and last day."""
    if window := WINDOWS.get(chosen.get("period", "")):
        return {"since": (datetime.now(UTC) - window).isoformat()}
    found = {}
    for name, days_later in (("since", 0), ("until", 1)):
        if chosen.get("period") == "days" and name in chosen:
            try:
                day = datetime.strptime(chosen[name], "%Y-%m-%d").replace(tzinfo=UTC)
                found[name] = (day + timedelta(days_later)).isoformat()
            except (ValueError, OverflowError):
                raise invalid_field(name, "must be a date, such as 2026-03-31") from None
    return found

"""Numbers, times and names as the pages write them. All times are in UTC."""

import json
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from markupsafe import Markup
from pydantic_core import to_jsonable_python

from runjury_console.web.wording import explained, placed, refusal, sentence
from runjury_contracts.runs import words
from runjury_contracts.runs.runs import Run

NOTHING = "\N{EN DASH}"


def _or_nothing(write: Callable[[Any], str]) -> Callable[[Any], str]:
    return lambda value: NOTHING if value is None else write(value)


def _time(moment: datetime, text: str) -> Markup:
    exact = moment.astimezone(UTC)
    return Markup('<time datetime="{}" title="{:%Y-%m-%d %H:%M:%S} UTC">{}</time>').format(
        exact.isoformat(), exact, text
    )


def when(moment: datetime) -> Markup:
    exact = moment.astimezone(UTC)
    year = "" if exact.year == datetime.now(UTC).year else f" {exact.year}"
    return _time(moment, f"{exact.day} {exact:%b}{year}, {exact:%H:%M} UTC")


def ago(moment: datetime) -> Markup:
    seconds = (datetime.now(UTC) - moment).total_seconds()
    if not -60 < seconds < 7 * 86400:
        return when(moment)
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return _time(moment, f"{words.count(int(seconds // length), unit)} ago")
    return _time(moment, "just now")


def took(run: Run) -> str:
    if run.started_at is None:
        return NOTHING
    return words.duration(max(((run.finished_at or datetime.now(UTC)) - run.started_at).total_seconds(), 0) * 1000)


def cost(amount: float) -> str:
    """To the nine decimals that the API keeps, since rounded figures would not add up."""
    whole, _, decimals = f"{amount:,.{9 if amount < 1e6 else 2}f}".partition(".")
    return f"{whole}.{decimals.rstrip('0').ljust(2, '0')}"


def coded(text: str) -> Markup:
    """One of Runjury's own descriptions, with what stands between backticks set as code."""
    parts = enumerate(text.split("`"))
    return Markup().join(Markup("<code>{}</code>").format(part) if index % 2 else part for index, part in parts)


def excerpt(text: str, most: int = 100) -> str:
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


def as_json(value: object, indent: int | None = 2) -> str:
    return json.dumps(to_jsonable_python(value), indent=indent, ensure_ascii=False)


FILTERS: dict[str, Callable[..., object]] = {
    "when": _or_nothing(when),
    "ago": _or_nothing(ago),
    "duration": _or_nothing(words.duration),
    "percent": _or_nothing(words.percent),
    "rate": _or_nothing(words.rate),
    "number": _or_nothing("{:,}".format),
    "score": _or_nothing("{:.2f}".format),
    "cost": _or_nothing(cost),
    "passes": lambda result: words.passes(result.passed, result.played),
    "took": took,
    "refusal": refusal,
    "placed": placed,
    "explained": explained,
    "labelled": lambda names: [(name, sentence(name)) for name in names],
    "applied": lambda rates: [rate for rate in rates if rate.passed + rate.failed + rate.undecided],
    "counted": words.count,
    "sentence": sentence,
    "coded": coded,
    "excerpt": excerpt,
    "json": as_json,
}

"""Where the marks of a chart go, in percent of its width and height."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from runjury_contracts.live.rates import FeedbackPoint, TrendPoint
from runjury_contracts.runs import words

Axis = list[tuple[float, str]]
STYLES = 4


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    text: str


@dataclass(frozen=True)
class Line:
    version: int
    style: int
    dots: list[Dot]
    decided: int
    pass_rate: float | None
    mean_score: float | None
    score_dots: list[Dot]
    """Empty for a check that gives no score."""


@dataclass(frozen=True)
class TrendChart:
    check: str
    levels: Axis
    ticks: Axis
    lines: list[Line]


@dataclass(frozen=True)
class Columns:
    levels: Axis
    ticks: Axis
    dots: list[Dot]
    width: float


def segments(counts: Sequence[int], of: int | None = None) -> Iterator[tuple[int, float, float]]:
    """Each count's place, start and width in a bar. One failure in a million still shows."""
    whole = max(of or 0, sum(counts))
    widths = [max(100 * count / whole, 1.5) if count else 0 for count in counts]
    scale = min(1, 100 / (sum(widths) or 1))
    start = 0.0
    for place, width in enumerate(widths):
        if width:
            yield place, round(start, 2), round(width * scale, 2)
            start += width * scale


def as_trend_point(point: FeedbackPoint) -> TrendPoint:
    """Feedback, to be drawn as a check is. No check's name has a capital."""
    counts = {"passed": point.up, "failed": point.down, "undecided": 0, "pass_rate": point.up_rate}
    return TrendPoint.model_validate({**dict(point), **counts, "name": "Thumbs-up", "mean_score": None})


def trends(points: Sequence[TrendPoint], since: datetime, until: datetime) -> list[TrendChart]:
    """A chart for each check, with a line for each version."""
    found: dict[str, dict[int, list[TrendPoint]]] = defaultdict(lambda: defaultdict(list))
    for point in points:
        if point.passed + point.failed:
            found[point.name][point.agent_version].append(point)
    versions = sorted({point.agent_version for point in points}, reverse=True)
    short = until - since <= timedelta(days=2)
    moments = [(x, since + (until - since) * x / 100) for x in (0, 50, 100)]
    ticks: Axis = [(x, f"{moment:%H:%M}" if short else _day(moment)) for x, moment in moments]
    levels: Axis = [(0, "100%"), (50, "50%"), (100, "0%")]
    return [
        TrendChart(name, levels, ticks, [_line(lines[n], versions.index(n), since, until) for n in sorted(lines)])
        for name, lines in sorted(found.items())
    ]


def _line(points: list[TrendPoint], style: int, since: datetime, until: datetime) -> Line:
    dots = []
    score_dots = []
    # The releases of one version share its line.
    for start in sorted({point.start for point in points}):
        at_once = [point for point in points if point.start == start]
        passed, decided = _tally(at_once)
        when = f"{_day(start)}, {start:%H:%M} UTC"
        x = round(max(0, 100 * (start - since) / (until - since)), 2)
        text = f"{when}: {words.rate(passed / decided)} of {decided:,}"
        dots.append(Dot(x, round(100 - 100 * passed / decided, 2), text))
        if (mean := _mean_score(at_once)) is not None:
            score_dots.append(Dot(x, round(100 - 100 * mean, 2), f"{when}: mean score {mean:.2f}"))
    passed, decided = _tally(points)
    version = points[0].agent_version
    return Line(version, style % STYLES, dots, decided, passed / decided, _mean_score(points), score_dots)


def _mean_score(points: list[TrendPoint]) -> float | None:
    scores = [(point.mean_score, point.passed + point.failed) for point in points if point.mean_score is not None]
    return sum(score * count for score, count in scores) / sum(count for _, count in scores) if scores else None


def _tally(points: list[TrendPoint]) -> tuple[int, int]:
    return sum(point.passed for point in points), sum(point.passed + point.failed for point in points)


def columns(counts: Mapping[date, int], first: date, days: int, noun: str) -> Columns:
    most = max([2, *counts.values()])
    step = 2 * 10 ** max(math.floor(math.log10(most)) - 1, 0)
    top = math.ceil(most / step) * step
    slot = 100 / days
    dots = []
    for day, count in counts.items():
        x = ((day - first).days + 0.15) * slot
        y = 100 - 100 * count / top
        dots.append(Dot(round(x, 2), round(y, 2), f"{_day(day)}: {words.count(count, noun)}"))
    ticks = [(round((n + 0.5) * slot, 2), _day(first + timedelta(n))) for n in sorted({0, days // 2, days - 1})]
    return Columns([(0, _brief(top)), (50, _brief(top // 2)), (100, "0")], ticks, dots, round(slot * 0.7, 2))


def _day(day: date) -> str:
    return f"{day.day} {day:%b}"


def _brief(number: int) -> str:
    if number >= 1e6:
        return f"{number / 1e6:g}M"
    return f"{number / 1e3:g}k" if number >= 1e3 else str(number)

"""The counts behind a window go by version too, and say how many turns erred. No sum changes.

The hours and days of checks are those of the trends. The minutes of an hour with several versions, and all turns, are
divided as the stored turns say. Only where those are erased or have expired is the version inferred from the time.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa
from alembic import op
from pydantic_core import from_json

from runjury_kit.database.columns import Moment
from runjury_kit.database.migrations.operations import MOMENT, NAME, create_table, required

revision = "0017"
down_revision = "0016"

_FIGURES = "passed, failed, undecided, scored, score_sum"
_OF_AGENT = "organization = :organization AND agent = :agent"
_TRAFFIC = "origin IN ('live', 'published') AND NOT draft"
_IN_HOUR = "{0} >= :hour AND {0} < :next_hour"
_Figures = defaultdict[str, float]


def upgrade() -> None:
    _remake_check_counts()
    _remake_turn_counts()


def _run(statement: str, **values: Any) -> sa.CursorResult[*tuple[Any, ...]]:
    given = [
        sa.bindparam(name, value, Moment if isinstance(value, datetime) else None) for name, value in values.items()
    ]
    return op.get_bind().execute(sa.text(statement).bindparams(*given).columns(start=Moment, time=Moment))


def _insert(name: str, rows: list[dict[str, Any]]) -> None:
    if rows:
        columns = [sa.column(key, Moment if key == "start" else None) for key in rows[0]]
        op.get_bind().execute(sa.insert(sa.table(name, *columns)), rows)


def _minute(time: datetime) -> datetime:
    return time.replace(second=0, microsecond=0)


def _set_aside(table: str) -> None:
    op.execute(f"CREATE TABLE aggregator_old_counts AS SELECT * FROM {table}")
    op.drop_table(table)


def _bucket() -> list[sa.Column[Any]]:
    start = required("start", MOMENT, index=True)
    return [required("agent", NAME), required("width", sa.Integer), start, required("agent_version", sa.Integer)]


def _remake_check_counts() -> None:
    _set_aside("aggregator_check_counts")
    create_table(
        "aggregator_check_counts",
        *_bucket(),
        required("name", NAME),
        *(required(name, sa.BigInteger) for name in ("passed", "failed", "undecided", "scored")),
        required("score_sum", sa.Float),
        sa.PrimaryKeyConstraint("organization", "agent", "width", "start", "name", "agent_version"),
    )
    keys = "organization, agent, width, start, name"
    into = f"INSERT INTO aggregator_check_counts ({keys}, agent_version, {_FIGURES})"
    sums = ", ".join(f"sum({name})" for name in _FIGURES.split(", "))
    op.execute(
        f"{into} SELECT {keys}, agent_version, {sums} FROM aggregator_trends"
        f" WHERE start >= (SELECT min(start) FROM aggregator_old_counts) GROUP BY {keys}, agent_version"
    )
    version = (
        "SELECT agent_version FROM aggregator_trends AS hours WHERE hours.organization = minutes.organization"
        " AND hours.agent = minutes.agent AND hours.width = 60 AND hours.start <= minutes.start"
        " AND hours.name = minutes.name ORDER BY hours.start DESC, agent_version DESC LIMIT 1"
    )
    op.execute(
        f"{into} SELECT {keys}, coalesce(({version}), 1), {_FIGURES} FROM aggregator_old_counts AS minutes"
        " WHERE width = 1"
    )
    op.drop_table("aggregator_old_counts")
    mixed = (
        "SELECT DISTINCT organization, agent, start FROM aggregator_check_counts WHERE width = 60"
        " GROUP BY organization, agent, start, name HAVING count(*) > 1"
    )
    for organization, agent, hour in _run(mixed).all():
        _divide_minutes(organization=organization, agent=agent, hour=hour, next_hour=hour + timedelta(hours=1))


def _divide_minutes(**hour: Any) -> None:
    """Each version gets what the stored turns show, and then, lowest first, what its hour has beyond that."""
    buckets = f"aggregator_check_counts WHERE {_OF_AGENT} AND {_IN_HOUR.format('start')}"
    names = _FIGURES.split(", ")
    left: dict[tuple[str, datetime], _Figures] = {}
    room: dict[str, dict[int, _Figures]] = defaultdict(dict)
    for row in _run(f"SELECT * FROM {buckets} AND width < 1440 ORDER BY start, agent_version", **hour).mappings():
        figures = defaultdict(float, {name: row[name] for name in names})
        if row["width"] == 1:
            left[row["name"], row["start"]] = figures
        else:
            room[row["name"]][row["agent_version"]] = figures
    divided: dict[tuple[str, datetime, int], _Figures] = defaultdict(lambda: defaultdict(float))

    def give(check: str, minute: datetime, version: int, figure: str, most: float) -> None:
        if (amount := min(most, left[check, minute][figure], room[check][version][figure])) > 1e-9:
            divided[check, minute, version][figure] += amount
            left[check, minute][figure] -= amount
            room[check][version][figure] -= amount

    for check, time, version, status, score in _stored_outcomes(hour):
        if (check, minute := _minute(time)) in left and version in room[check]:
            give(check, minute, version, status if status in ("passed", "failed") else "undecided", 1)
            if score is not None:
                give(check, minute, version, "scored", 1)
                give(check, minute, version, "score_sum", score)
    for (check, minute), figures in left.items():
        for version in room[check]:
            for name in names:
                give(check, minute, version, name, figures[name])
    _run(f"DELETE FROM {buckets} AND width = 1", **hour)
    whose = {"organization": hour["organization"], "agent": hour["agent"], "width": 1}
    rows = [
        {**whose, "start": minute, "name": check, "agent_version": version, "score_sum": figures["score_sum"]}
        | {name: int(figures[name]) for name in names[:-1]}
        for (check, minute, version), figures in divided.items()
    ]
    _insert("aggregator_check_counts", rows)


def _stored_outcomes(hour: dict[str, Any]) -> Iterator[tuple[str, datetime, int, str, float | None]]:
    """Each as its check, time, version, status and score."""
    turns = (
        "(SELECT id, time, agent_version, passed, scores FROM aggregator_stored_turns"
        f" WHERE {_OF_AGENT} AND {_IN_HOUR.format('time')} AND {_TRAFFIC}) AS turns"
    )
    packed = f"SELECT time, agent_version, rules, scores FROM {turns} JOIN aggregator_passed_rules AS lists"
    for time, version, rules, scores in _run(f"{packed} ON lists.id = passed", **hour):
        score_of = from_json(scores or "{}")
        for index, rule in enumerate(from_json(rules)):
            yield rule["name"], time, version, "passed", score_of.get(str(index))
    whole = f"SELECT turns.time AS time, turns.agent_version, outcome FROM {turns} JOIN aggregator_whole_outcomes"
    for time, version, stored in _run(f"{whole} ON turn_id = turns.id", **hour):
        if not (outcome := from_json(stored)).get("repeated"):
            yield outcome.get("name"), time, version, outcome["status"], outcome.get("score")


def _remake_turn_counts() -> None:
    _set_aside("aggregator_turn_counts")
    create_table(
        "aggregator_turn_counts",
        *_bucket(),
        required("turns", sa.BigInteger),
        required("erred", sa.BigInteger),
        sa.PrimaryKeyConstraint("organization", "width", "start", "agent", "agent_version"),
    )
    op.execute("CREATE INDEX aggregator_old_counts_by_agent ON aggregator_old_counts (organization, agent)")
    minutes = "SELECT organization, agent, min(start) AS start FROM aggregator_old_counts WHERE width = 1 GROUP BY 1, 2"
    for organization, agent, since in _run(minutes).all():
        _insert("aggregator_turn_counts", _turns_by_version(since, organization=organization, agent=agent))
    op.drop_table("aggregator_old_counts")


def _turns_by_version(since: datetime, **whose: str) -> list[dict[str, Any]]:
    """A turn that is no longer stored goes to the version that was last seen by then, or else to the first seen."""
    stored: dict[datetime, Counter[tuple[int, bool]]] = defaultdict(Counter)
    kept = f"FROM aggregator_stored_turns WHERE {_OF_AGENT} AND time >= :since AND {_TRAFFIC} AND NOT pending"
    for time, version, ending in _run(f"SELECT time, agent_version, ending {kept}", **whose, since=since):
        stored[_minute(time)][version, ending == "erred"] += 1
    checked = f"SELECT DISTINCT start, agent_version FROM aggregator_check_counts WHERE {_OF_AGENT} AND width = 1"
    seen = [(row.start, row.agent_version) for row in _run(checked, **whose)]
    seen = sorted([*seen, *((minute, version) for minute in stored for version, _ in stored[minute])]) or [(since, 1)]
    buckets: dict[tuple[int, datetime, int], Counter[str]] = defaultdict(Counter)
    counted = f"SELECT start, turns FROM aggregator_old_counts WHERE {_OF_AGENT} AND width = 1"
    for minute, left in _run(counted, **whose):
        _, likeliest = seen[max(0, bisect_right(seen, minute, key=lambda one: one[0]) - 1)]
        for (version, erred), most in [*stored[minute].items(), ((likeliest, False), left)]:
            if turns := min(most, left):
                left -= turns
                hour = minute.replace(minute=0)
                for width, start in ((1, minute), (60, hour), (1440, hour.replace(hour=0))):
                    buckets[width, start, version].update(turns=turns, erred=turns * erred)
    return [
        {**whose, "width": width, "start": start, "agent_version": version, **figures}
        for (width, start, version), figures in buckets.items()
    ]

"""The time of the last notice about each check and judge, and the list of alerts."""

from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import Connection, select, update

from runjury_alerting.notices.domain import is_due, matter_of
from runjury_alerting.notices.tables import alerts, deliveries, told
from runjury_contracts.live.notifications import Delivery, Notice, RaisedAlert
from runjury_kit.database.statements import insert_new, inserted


class NoticeReport(NamedTuple):
    """A notice as one event gives it. Whether it is sent depends on what was sent before."""

    organization: str
    notice: Notice
    happened_at: datetime
    since: datetime | None
    """When the outage began, if it is about one."""


def claim(connection: Connection, report: NoticeReport, now: datetime, to_be: Literal["told", "listed"]) -> bool:
    """Whether this report is the matter's one of the day. The row stays locked, so one replica alone wins."""
    matter = _matter(report.organization, report.notice)
    insert_new(connection, told, [matter])
    last = told.c[f"{to_be}_at"]
    last_at = connection.scalar(select(last).filter_by(**matter).with_for_update())
    if due := is_due(last_at, report.happened_at, now, report.since):
        connection.execute(update(told).filter_by(**matter).values({last: now}))
    return due


def unclaim_if_undelivered(connection: Connection, organization: str, failed: Delivery) -> None:
    """A notice that reached nobody does not use up the day's."""
    if matter_of(failed.notice) is None:
        return
    matter = _matter(organization, failed.notice)
    # Locked first, so that of two deliveries that fail at once, the later sees the other's failure.
    connection.execute(select(told.c.told_at).filter_by(**matter).with_for_update())
    together = select(deliveries.c.content).filter_by(organization=organization, created_at=failed.created_at)
    if all(one.status == "failed" for one in connection.scalars(together) if one.notice.id == failed.notice.id):
        connection.execute(update(told).filter_by(**matter, told_at=failed.created_at).values(told_at=None))


def _matter(organization: str, notice: Notice) -> dict[str, str]:
    matter = matter_of(notice)
    assert matter, "Only a notice about a check recurs."
    return {"organization": organization, "agent": matter[0], "name": matter[1]}


def list_alert(connection: Connection, organization: str, notice: Notice, now: datetime) -> bool:
    """Add the notice to the alerts, and say whether it is new. Of replicas that race, only one is told so."""
    alert = RaisedAlert(**notice.model_dump(), created_at=now)
    row = {**alert.model_dump(include={"id", "created_at", "kind", "agent"}), "organization": organization}
    return bool(inserted(connection, alerts, [{**row, "content": alert}]))

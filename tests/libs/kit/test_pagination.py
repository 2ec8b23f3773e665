import base64
from datetime import UTC, datetime, timedelta, timezone

import pytest
from sqlalchemy import insert, select

from runjury_base.problems import Refused
from runjury_kit.database.pagination import Paging
from tests.libs.kit.sample import note, notes

NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)


async def page(db, cursor, limit=2, first=notes.c.time):
    paging = Paging(cursor, limit)
    return await db.read(
        lambda connection: paging.fetch(connection, select(notes), [first, notes.c.id], lambda r: r.id)
    )


def encoded(position):
    return base64.urlsafe_b64encode(position.encode()).decode()


@pytest.mark.parametrize("limit", [1, 2, 3, 6, 7])
async def test_pages_hold_each_row_once_newest_first_through_ties_and_time_zones(db, limit):
    later_but_earlier_on_its_clock = (NOON + timedelta(microseconds=1)).astimezone(timezone(timedelta(hours=-5)))
    rows = [note(name, time=NOON) for name in ("B", "a", "é", "_", "Z")] + [
        note("0", time=later_but_earlier_on_its_clock)
    ]
    await db.write(lambda connection: connection.execute(insert(notes), rows))

    pages = [await page(db, None, limit)]
    while pages[-1].next:
        pages.append(await page(db, pages[-1].next, limit))

    assert [item for one in pages for item in one.items] == ["0", "é", "a", "_", "Z", "B"]
    assert pages[-1].items


@pytest.mark.parametrize(
    ("cursor", "first"),
    [
        ("é", "time"),
        ("a", "time"),
        (encoded("{}"), "time"),
        (encoded('["2026-01-01T00:00:00Z"]'), "time"),
        (encoded('["9999-12-31T23:59:59-10:00", "a"]'), "time"),
        (encoded('["0001-01-01T00:00:00+10:00", "a"]'), "time"),
        (encoded('[99999999999, "a"]'), "number"),
    ],
)
async def test_a_cursor_that_no_page_gave_is_refused_by_name(db, cursor, first):
    with pytest.raises(Refused, match=r"^cursor: "):
        await page(db, cursor, first=notes.c[first])


async def test_nul_in_a_cursor_never_reaches_the_database(db):
    assert (await page(db, encoded('["2026-01-01T00:00:00Z", "\\u0000"]'))).items == []

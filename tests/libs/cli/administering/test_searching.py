"""Finding and rating turns, from the command line and from Python."""

from datetime import UTC, datetime, timedelta

import pytest

import runjury
from tests.support.api import eventually

TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"


def test_a_published_turn_is_rated_by_its_trace_and_found_by_its_words(admin, team, shop):
    publisher = team.admin.with_new_key("publish")
    with runjury.Client(team.api.url, publisher.key) as client:
        client.feedback("down", trace_id=TRACE, comment="No lamp came.")
        client.publish(
            agent="shop", message="Where?", answer="Your lamp\x1b[2J left.", traceparent=f"00-{TRACE}-{'1' * 16}-01"
        )
        client.publish(agent="shop", message="Where?", answer="Your rug left.")
    with runjury.Client(team.api.url, team.api.key) as client:
        eventually(lambda: len(client.search("left")) == 2)
        [found] = client.search("where LAMP", feedback="down", since=datetime.now(UTC) - timedelta(hours=1))
        assert (found.feedback.comment, len(client.search(limit=1))) == ("No lamp came.", 1)
        with pytest.raises(runjury.Refused, match="either `turn` or `trace_id`"):
            client.feedback("up")

    admin(f"feedback up --turn {found.id}")

    [_, row] = admin("search lamp left").stdout.splitlines()
    assert row.split()[2:6] == ["shop", found.id, "up", "Your"]
    assert "\x1b" not in row
    assert [turn["id"] for turn in admin.json(f"search --trace-id {TRACE}")["items"]] == [found.id]
    assert admin("search --feedback down").stdout == "There are none.\n"
    assert "no letter or digit" in admin.refusal("search ???")
    assert "either --turn or --trace-id" in admin.refusal("feedback up")

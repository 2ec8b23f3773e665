"""A run's page and a comparison's, on replays, outages and answers that were cut off."""

import re

import pytest
from aiohttp import web

from tests.services.console.crawling import signed_in
from tests.services.console.parsing import text_of
from tests.support import three_models
from tests.support.api import contains, scenario, step, suite
from tests.support.mock_server import MockServer, completion


def test_replays_outages_and_cut_answers_are_shown_apart(server, team):
    replies = {}
    with MockServer(lambda received: next(replies.get(received.message, iter(())), "fine")) as model:
        titles = "flaky", "broken", "down", "long"
        scenarios = [scenario(title, step(title, contains("fine"))) for title in titles]
        base = team.api.evaluate(suite("shop", model.url, *scenarios))
        replies["flaky"] = iter(["wrong"])
        replies["broken"] = iter(["wrong"] * 100)
        replies["down"] = iter([web.json_response({}, status=401)])
        replies["long"] = iter([completion("fine", finish_reason="length")])
        counts = {play["fingerprint"]: [1, 1] for play in base["scenarios"]}
        added = scenario("added", step("added", contains("absent")))
        run = team.api.evaluate(suite("shop", model.url, *scenarios, added), baseline={"shop": counts})["id"]

    client = signed_in(server, team)
    page = text_of(client.get(f"/runs/{run}"))
    assert "19, not in the score" in page
    assert "which left 1 result undecided" in page
    assert "The answer was cut off at the token limit." in page
    assert "replay 1" not in page
    assert "broken replay 17" in text_of(client.get(f"/runs/{run}?show=replays"))
    outages = text_of(client.get(f"/runs/{run}?show=outage"))
    assert ("Outage down" in outages, "broken" in outages) == (True, False)
    compared = text_of(client.get(f"/runs/{run}/compare?baseline={base['id']}"))
    assert "Replays confirmed a break." in compared
    for words in ("broken failed 17 replays", "flaky passed replay 1", "New added", "undecided through an outage"):
        assert words in compared


def test_the_overview_counts_no_outage_as_a_run_with_problems(server, team):
    with MockServer(lambda received: web.json_response({}, status=401)) as model:
        team.api.evaluate(suite("shop", model.url, scenario("down", step("down", contains("fine")))))
    assert "Last runs with problems 0 of 1" in text_of(signed_in(server, team).get("/"))


@pytest.mark.long
def test_a_run_opens_with_those_that_were_started_with_it(server, team):
    small, *_ = three_models.play_all(team.api, "shop")

    opening = text_of(signed_in(server, team).get(f"/runs/{small['id']}")).partition("Score")[0]

    assert re.search(r"shop with shop-large 100% 63.1% to 100% .* 800 80 0.012 shop with shop-free 87.5%", opening)
    assert "unknown unknown unknown shop with shop-small this run 0%" in opening
    assert "Question 8 Passed Failed Failed" in opening

"""The review queue from end to end: in a browser, in a terminal and from Python."""

import os
import subprocess

import pytest

from runjury import Client
from runjury_checks.local_models import are_installed
from tests.services.ingest.publishing import event, observe, publish, turns_of
from tests.support.api import scenario, step
from tests.support.chat import live
from tests.support.mock_server import MockServer
from tests.support.processes import RUNJURY
from tests.support.scripted_judge import ScriptedJudge

ANSWERS = ["Glad to help."] * 15 + ["Go away."] * 2 + ["<b>Whatever.</b>\x1b[2J"] * 3
"""The judge passes the last three, and people do not."""


@pytest.fixture
def api(team):
    with MockServer(ScriptedJudge(passes=lambda asked: "Go away" not in asked.text)) as judge:
        team.api.apply({"models": [{"identifier": "judge", "base_url": judge.url, "name": "scripted"}]})
        observe(team.api, "support", live("polite", "polite_tone", "review", sample=1, judge_model="judge"))
        publish(team.api, [event("support", answer=answer, context=["We ship in 2 days."]) for answer in ANSWERS])
        turns_of(team.api, "support", len(ANSWERS), outcomes=len(ANSWERS))
    return team.api


@pytest.mark.long
async def test_an_admin_marks_turns_by_keyboard_and_the_check_shows_its_corrected_rate(user, team, api):
    async def press(key, address):
        await user.page.keyboard.press(key)
        await user.page.wait_for_url(address)

    await user.sign_in(team)
    await user.page.goto("/agents/support")
    await user.press("Start a review")
    await user.sees("Should this answer pass polite?")
    await press("s", "**/turns/1")
    await press("b", "**/turns/0")
    for position in range(len(ANSWERS)):
        shown = await user.page.locator("main").inner_text()
        assert not any(word in shown for word in ("Because", "Passed", "Failed"))
        await press("p" if "Glad" in shown else "f", "**/reviews/REV-*" if position == 19 else f"**/{position + 1}")

    await user.sees("75%", user.page.locator(".tiles"))
    await user.follow("support")
    await user.sees("Corrected: 75%")
    await user.sees("of which the judge passed 90%")


@pytest.mark.long
def test_a_review_is_begun_in_a_terminal_and_finished_from_python(api):
    def runjury(*arguments, keys=""):
        environment = os.environ | {"RUNJURY_URL": api.url, "RUNJURY_API_KEY": api.key}
        command = [RUNJURY, "reviews", *arguments]
        return subprocess.run(command, input=keys, env=environment, capture_output=True, text=True, check=True)

    review = runjury("start", "support", "polite").stdout.split()[-1]
    marked = runjury("mark", review, keys="?\np\nb\ns\n" + "s\n" * 19)
    assert "0 marks and 20 skipped" in marked.stdout
    assert "Assistant: Go away." in marked.stderr
    assert not any(text in marked.stderr for text in ("\x1b", "Because"))

    with Client(api.url, api.key) as client:
        for position in range(len(ANSWERS)):
            answer = client.reviews.turn(review, position).turn.answer
            client.reviews.mark(review, position, "pass" if "Glad" in answer else "fail")
        [listed] = client.reviews.list(agent="support")
        assert client.reviews.rates("support").checks[0].corrected == listed.corrected
        assert client.reviews.start("support", "polite", "24h").marks == 0
    assert "Corrected rate 75% (95% interval 52.8% to 89.2%). The judge passed 90%." in runjury("show", review).stdout
    assert "75%" in runjury("list").stdout


@pytest.mark.skipif(are_installed(), reason="It needs an environment without the extra embeddings.")
def test_saving_a_check_that_needs_a_local_model_says_that_none_is_installed(team):
    grounded = {"kind": "grounded"}
    evaluation = {
        "identifier": "facts",
        "agents": ["support"],
        "scenarios": [scenario("One", step("Hi", grounded))],
        "test_set": {"methods": [grounded], "cases": [{"question": "Hi", "checks": [grounded]}]},
    }
    spec = {
        "identifier": "support",
        "endpoint": {"url": team.api.url},
        "live_checks": [live("facts", "grounded", "review")],
    }

    saved = team.api.call("POST", "/v1/agents", spec), team.api.call("POST", "/v1/evaluations", evaluation)

    assert [sum("runjury[embeddings]" in one["message"] for one in each["warnings"]) for each in saved] == [1, 3]

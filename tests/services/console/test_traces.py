"""Finding threads, reading them, saving them as scenarios, and asking why they fail."""

from datetime import UTC, datetime, timedelta

import pytest
from aiohttp import web

from tests.services.console.parsing import Parsed, button_on, form_in, form_on, text_of
from tests.services.console.test_editors import accepted, client, evaluation, model  # noqa: F401
from tests.services.ingest.publishing import event, publish, turns_of
from tests.support.api import contains, eventually, scenario, step
from tests.support.deployments import WAYS
from tests.support.mock_server import MockServer
from tests.support.scripted_judge import ScriptedJudge

pytestmark = pytest.mark.long

AGENT = {"identifier": "support", "model": "main", "prompt": "Help."}


def forbid(word, mode="observe"):
    return {"name": f"no-{word}", "kind": "not_contains", "expected": word, "mode": mode}


def hold_to(team, *checks):
    team.api.call("PUT", "/v1/agents/support", AGENT | {"live_checks": list(checks), "fallback_reply": "No."})


def chat(team, message, thread):
    request = {"model": "support", "messages": [{"role": "user", "content": message}], "runjury": {"thread": thread}}
    team.api.call("POST", "/v1/chat/completions", request)


def publish_thread(team, answers, **first):
    began = datetime.now(UTC) - timedelta(hours=1)
    times = [(began + timedelta(seconds=at)).isoformat() for at in range(len(answers))]
    events = [
        event("support", time=times[at], thread="long", message=f"Message {at + 1}", answer=answer)
        for at, answer in enumerate(answers)
    ]
    events[0]["data"] |= first
    publish(team.api, events)
    return turns_of(team.api, "support", len(answers), len(answers))


def link(reply, text):
    before, found, _ = reply.text.partition(text)
    assert found, text_of(reply)
    return Parsed(before).values("a", "href")[-1]


def test_a_thread_shows_its_turns_of_every_origin_and_numbers_them_across_pages(client, team):  # noqa: F811
    hold_to(team, forbid("never"))
    publish_thread(team, ["Fine."] * 20 + ["Never, never."])
    chat(team, "By chat", "long")
    turns_of(team.api, "support", 22, 22)

    first = client.get(link(client.get("/traces"), "Message 1"))
    second = text_of(client.get(link(first, "Later turns")))

    assert "Open turn 20" in text_of(first)
    assert all(text in second for text in ("Open turn 21", "no-never: failed", "Open turn 22", "By chat"))


def test_a_saved_thread_checks_the_turn_that_failed_and_drops_none_unsaid(client, team):  # noqa: F811
    hold_to(team, forbid("never"))
    publish_thread(team, ["Fine."] * 2 + ["Never, never."] + ["Fine."] * 42)
    saving = link(client.get("/traces/thread?name=long"), "Save as a draft scenario")

    def saved_steps(reply):
        version = accepted(reply).rpartition("=")[2]
        return team.admin.get(f"/v1/evaluations/refunds/versions/{version}")["scenarios"][-1]["steps"]

    steps = saved_steps(form_on(client, saving).send())
    assert [[check["expected"] for check in one["checks"]] for one in steps] == [[], [], ["never"]]
    assert "with 3 steps" in text_of(client.get("/"))

    whole = form_on(client, saving).send({"stop_at_turn": "false"})
    assert "past the limit of 32 steps" in text_of(whole)
    assert "for a turn that is left out" in text_of(form_in(whole, client).send({"last": "30"}))


def test_the_checks_stay_on_the_turn_that_failed_when_later_turns_are_kept(client, team):  # noqa: F811
    hold_to(team, forbid("never"))
    failed, _ = publish_thread(team, ["Never, never.", "Fine."])
    chat(team, "By chat", "long")
    turns_of(team.api, "support", 3)
    path = "/v1/evaluations/refunds/drafts/from-thread"
    request = {"turn": failed["id"], "turn_checks": [contains("a")], "last_step_checks": [contains("b")]}

    steps = team.admin.call("POST", path, request)["scenarios"][-1]["steps"]

    assert [[check["expected"] for check in one["checks"]] for one in steps] == [["a"], [], ["b"]]
    unreadable = [{"kind": "matches_pattern", "pattern": "("}]
    for field in ("turn_checks", "last_step_checks"):
        assert list(team.admin.errors("POST", path, request | {field: unreadable})) == [f"{field}[0].pattern"]


def test_a_saved_request_without_a_thread_keeps_what_its_history_asked(client, team):  # noqa: F811
    said = [("user", "Two orders"), ("assistant", "Yes."), ("user", "And the second?")]
    messages = [{"role": role, "content": text} for role, text in said]
    team.api.call("POST", "/v1/chat/completions", {"model": "support", "messages": messages})
    [turn] = turns_of(team.api, "support", 1)

    def saved(**fields):
        request = {"turn": turn["id"], "turn_checks": [contains("a")], **fields}
        draft = team.admin.call("POST", "/v1/evaluations/refunds/drafts/from-thread", request)
        return [(one["message"], len(one["checks"])) for one in draft["scenarios"][-1]["steps"]]

    assert saved() == [("Two orders", 0), ("And the second?", 1)]
    assert saved(last=1) == [("And the second?", 1)]


def test_a_message_refused_on_the_way_is_no_step_and_a_scenario_without_checks_says_so(client, team):  # noqa: F811
    hold_to(team, forbid("cards", "block") | {"where": "input"})
    for message in ("My cards", "Hello"):
        chat(team, message, "t")
    turns_of(team.api, "support", 2, 2)
    [refused] = team.api.items("/v1/turns", status="refused")

    accepted(form_on(client, "/traces/thread/save?name=t").send())

    notice = text_of(client.get("/"))
    assert all(text in notice for text in ("with 1 step.", "no check of its own", "refused 1 of the messages"))
    assert "It failed no-cards, which" in text_of(client.get(f"/traces/turns/{refused['id']}/save"))


@pytest.mark.parametrize("server", WAYS, indirect=True)
def test_blocked_with_a_check_finds_what_that_check_blocked(client, team):  # noqa: F811
    on_input = [forbid(word, "block") | {"where": "input"} for word in ("cards", "ibans")]
    hold_to(team, *on_input, forbid("please") | {"where": "input"})
    for message, thread in (("cards please", "a"), ("ibans", "b"), ("cards", "b"), ("Hi", "c")):
        chat(team, message, thread)
    turns_of(team.api, "support", 4, 12)

    def found(path, check, field):
        return [one[field] for one in team.api.items(path, check=check, status="blocked")]

    assert found("/v1/threads", "no-cards", "thread") == ["b", "a"]
    assert found("/v1/threads", "no-ibans", "thread") == ["b"]
    assert found("/v1/turns", "no-cards", "message") == ["cards", "cards please"]
    assert found("/v1/turns", "no-please", "message") == []
    assert "No thread fits" in text_of(client.get("/traces?check=no-please&status=blocked"))


@pytest.mark.parametrize("server", WAYS, indirect=True)
def test_the_user_filter_forgives_case_and_spaces_but_tells_apart_ids_that_are_stored(client, team):  # noqa: F811
    users = ["Änne@example.com", "aB", "Ab", "a_"]
    publish(team.api, [event("support", user=user, message=f"From {at}.") for at, user in enumerate(users)])
    turns_of(team.api, "support", len(users))

    def found(typed):
        page = text_of(client.get("/traces", params={"user": typed}))
        return [user for at, user in enumerate(users) if f"From {at}." in page]

    assert found(" änne@EXAMPLE.com ") == ["Änne@example.com"]
    assert [found(typed) for typed in ("ab", "aB ", "A_", "%")] == [["aB", "Ab"], ["aB"], ["a_"], []]
    assert team.api.items("/v1/turns", user="ab") == []


def test_a_removed_check_can_still_be_chosen(client, team):  # noqa: F811
    hold_to(team, forbid("never"))
    publish_thread(team, ["Never, never."])
    hold_to(team, forbid("always"))

    offered = client.get("/traces?agent=support").text.partition('<optgroup label="Removed">')

    assert 'value="no-always"' in offered[0]
    assert 'value="no-never"' in offered[2]


def test_why_do_they_fail_is_offered_in_an_empty_window_and_keeps_that_window(client):  # noqa: F811
    for window, days in (("24h", "1"), ("30d", "30")):
        form = form_on(client, link(client.get(f"/agents/support?window={window}"), "Why do they fail?"))
        assert dict(form.fields)[form.name_of("days")] == days


@pytest.fixture
def locked_out_judge(client, team):  # noqa: F811
    """It answers 401 until its key is `mended`."""

    def respond(received):
        if received.headers["Authorization"] == "Bearer mended":
            return ScriptedJudge()(received)
        return web.json_response({"error": {"message": "Incorrect API key"}}, status=401)

    with MockServer(respond) as judge:
        spec = {"identifier": "judge", "name": "judge", "base_url": judge.url}
        team.api.call("PUT", "/v1/models/judge", spec | {"api_key": "wrong"})
        yield lambda: team.api.call("PUT", "/v1/models/judge", spec | {"api_key": "mended"})


def analysed(client, address):  # noqa: F811
    return eventually(lambda: "data-refresh" not in (reply := client.get(address)).text and reply)


@pytest.mark.parametrize("server", WAYS, indirect=True)
def test_an_analysis_whose_judge_answers_401_gives_the_cause_and_can_be_repeated(client, team, locked_out_judge):  # noqa: F811
    hold_to(team, forbid("never"))
    publish_thread(team, ["Never, never."] * 2)

    page = analysed(
        client, accepted(form_on(client, "/agents/support/analyses?days=30").send({"judge_model": "judge"}))
    )
    assert "no usable answer on 2 of the failures" in text_of(page)
    assert "401" in text_of(page)
    assert "fit no pattern" not in text_of(page)

    locked_out_judge()
    again = link(page, "Analyse again")
    assert "days=30" in again
    assert "Analyse again" not in text_of(
        analysed(client, accepted(form_on(client, again).send({"judge_model": "judge"})))
    )


def test_a_runs_analysis_is_repeated_from_the_runs_page(client, team, locked_out_judge):  # noqa: F811
    team.api.call("POST", "/v1/evaluations/refunds/scenarios", scenario("Fails", step("Hi", contains("Bye"))))
    run = team.api.finished(team.api.start("refunds", filter="Fails"))["id"]
    accepted(client.post(f"/runs/{run}/analyse", data=dict(button_on(client, "/", "/theme").fields)))
    assert "401" in text_of(analysed(client, f"/runs/{run}"))

    locked_out_judge()
    analysed(client, accepted(button_on(client, f"/runs/{run}", "/analyse-again").send()))

    assert team.api.get(f"/v1/runs/{run}/loss-clusters")["unanswered"] == 0


def test_a_member_whose_cause_lies_in_an_earlier_turn_opens_the_turn_that_failed(client, team):  # noqa: F811
    hold_to(team, {"name": "done", "kind": "contains", "expected": "Done", "mode": "observe"})
    passed, failed = publish_thread(team, ["Done.", "Sorry."])

    started = accepted(form_on(client, "/agents/support/analyses").send({"judge_model": "judge"}))
    cluster = client.get(link(analysed(client, started), "Goes wrong"))

    assert link(cluster, "Open the turn that failed") == f"/traces/turns/{failed['id']}"
    assert link(cluster, "Open where it began").startswith(f"/traces/turns/{passed['id']}")


def test_a_cluster_of_tool_errors_is_named_in_words(client, team):  # noqa: F811
    hold_to(team, {"name": "done", "kind": "contains", "expected": "Done", "mode": "observe"})
    call = {"name": "look", "arguments": {}, "error": "The call to 127.0.0.1:9 failed for order 17"}
    publish_thread(team, ["Sorry."], tool_calls=[call])

    started = accepted(form_on(client, "/agents/support/analyses").send({"rules_only": "true"}))

    assert "The call failed for order …" in text_of(analysed(client, started))

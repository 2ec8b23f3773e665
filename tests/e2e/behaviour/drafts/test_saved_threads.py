import pytest

from tests.e2e.behaviour.test_erasure import erase
from tests.support.api import contains, eventually, scenario, step, suite
from tests.support.chat import Chat
from tests.support.tables import tables_holding

KEPT = scenario("Written by hand", step("Hello"))
WITH_CITY = {"prompt": "In {{ city }}.", "variables": [{"name": "city", "default": "Oslo"}]}


def converse(client, name, *messages, user=None, **options):
    """The ids of the turns, on the thread `name`."""
    chat, extra = Chat(client, name), {"runjury": {"thread": name, **options}, "user": user}
    return [chat.turn(chat.say(message, extra_body=extra).turn_id)["id"] for message in messages]


def save(admin, name, turn, query="", **fields):
    return admin.call("POST", f"/v1/evaluations/{name}/drafts/from-thread{query}", {"turn": turn, **fields})


def messages(version):
    return [one["message"] for one in version["scenarios"][-1]["steps"]]


def test_a_tried_conversation_becomes_a_draft_scenario_that_can_be_measured(api, admin, agent, name, payer):
    api.apply(suite(name, agent.url, agent={"model": name, **WITH_CITY}, run_as=payer))
    turns = converse(admin, name, "Where is\nmy order?", "And now?", "Bye", key=payer, values={"city": "Rome"})

    whole = save(admin, name, turns[0], last_step_checks=[contains("Bye")])
    part = save(admin, name, turns[1], "?draft=2", stop_at_turn=True, last=1, title="Part", values={"city": "Bern"})

    assert (messages(whole), messages(part)) == (["Where is\nmy order?", "And now?", "Bye"], ["And now?"])
    assert [(one["title"], one["values"]["city"]) for one in part["scenarios"]] == [
        ("Where is my order?", "Rome"),
        ("Part", "Bern"),
    ]
    assert [len(one["checks"]) for one in whole["scenarios"][0]["steps"]] == [0, 0, 1]
    assert api.get(f"/v1/evaluations/{name}")["scenarios"] == []
    assert admin.finished(admin.start(name, version=3))["verdict"] == "ok"


@pytest.mark.long
def test_a_thread_that_does_not_fit_is_refused_on_the_field_that_mends_it(api, admin, agent, name):
    api.apply(suite(name, agent.url, *(scenario(f"No. {number}", step("a")) for number in range(31))))
    chat, path = Chat(api, name), f"/v1/evaluations/{name}/drafts/from-thread"
    for number in range(33):
        turn = chat.say(str(number), extra_body={"runjury": {"thread": name}}).turn_id
    eventually(lambda: len(api.items("/v1/turns", thread=name)) == 33)
    broken = {"turn": turn, "last": 2, "last_step_checks": [{"kind": "no_pattern", "pattern": "(", "max_match": 5}]}

    assert "RUNJURY_MAX_STEPS" in admin.errors("POST", path, {"turn": turn})["last"]
    assert list(admin.errors("POST", path, broken)) == ["last_step_checks[0].pattern"]
    assert list(admin.errors("POST", path, {"turn": "../agents"})) == ["turn"]
    assert messages(save(admin, name, turn, last=32)) == [str(number) for number in range(1, 33)]
    assert "RUNJURY_MAX_SCENARIOS" in admin.refusal(422, "POST", f"{path}?draft=2", {"turn": turn, "last": 1})["detail"]


@pytest.mark.long
@pytest.mark.parametrize("whom", ["thread", "user"])
def test_erasing_takes_the_scenario_out_of_every_version_however_it_was_edited(
    deployment, api, admin, agent, name, whom
):
    api.apply(suite(name, agent.url, KEPT))
    private, path = f"private words of {name}", f"/v1/evaluations/{name}"
    turn, _ = converse(api, name, private, "Hello", user=name)
    draft = admin.call("POST", f"{path}/drafts/from-thread", {"turn": turn}, headers={"Idempotency-Key": name})
    admin.call("POST", f"{path}/drafts/2/publish")
    api.call("PUT", f"{path}/scenarios/{draft['scenarios'][1]['id']}", scenario("Edited", step(private), step("Hi")))
    renamed = scenario("Renamed and edited", step(private), step("Bye"))
    for scenarios in ([KEPT, renamed], [KEPT], [KEPT, {**renamed, "title": "Back again"}]):
        api.call("POST", "/v1/apply?force=true", suite(name, agent.url, *scenarios))
    admin.call("POST", f"{path}/drafts", {})
    api.turns_of(api.finished(api.start(name))["id"], 3)

    erase(api, **{whom: name})

    versions = [admin.get(f"{path}/versions/{number}") for number in range(1, 8)]
    assert [[one["title"] for one in version["scenarios"]] for version in versions] == [[KEPT["title"]]] * 7
    assert tables_holding(deployment, private) == [set()]
    again = admin.errors("POST", f"{path}/drafts/from-thread", {"turn": turn}, headers={"Idempotency-Key": name})
    assert list(again) == ["turn"]

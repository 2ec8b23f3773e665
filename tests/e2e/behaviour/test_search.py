"""Search and feedback, from a guarded chat to the erasure of its user."""

from tests.services.judge.analyses.explainer import Explainer, ended, finding
from tests.support.api import eventually
from tests.support.chat import IBAN, guarded_suite, live, user
from tests.support.tables import tables_holding

UNKNOWN = "TRN-" + "0" * 32


def say(api, name, message, **options):
    request = {"model": name, "messages": [user(message)], **options}
    return api.call("POST", "/v1/chat/completions", request)["runjury"]["turn_id"]


def found(api, name, q, listed="turns"):
    return [one.get("found_turn") or one["id"] for one in api.items(f"/v1/{listed}", agent=name, q=q)]


def test_masked_withheld_and_erased_words_are_not_found(api, agent, name, deployment):
    checks = live("pii", "no_sensitive_data", "mask"), live("no-zebra", "not_contains", expected="zebra")
    api.apply(guarded_suite(name, agent.url, *checks))
    agent.respond = lambda received: f"Pay {IBAN} today." if "pay" in received.message else "A zebra, obviously."
    masked = say(api, name, "Where do I pay?", user=name)
    blocked = say(api, name, "Which animal?")
    api.call("POST", "/v1/feedback", {"turn": masked, "rating": "down", "comment": f"comment-of-{name} {IBAN}"})
    eventually(lambda: len(api.items("/v1/turns", agent=name)) == 2)
    assert api.get(f"/v1/turns/{masked}")["feedback"]["comment"] == f"comment-of-{name} [IBAN]"

    searches = ("today where", IBAN, "animal", "zebra", "obviously")
    for listed in ("turns", "threads"):
        assert [found(api, name, q, listed) for q in searches] == [[masked], [], [blocked], [], []]
    assert tables_holding(deployment, f"comment-of-{name}") != [set()]

    erasure = api.call("POST", "/v1/erasures", {"user": name})["id"]
    eventually(lambda: api.get(f"/v1/erasures/{erasure}")["status"] == "erased")
    assert found(api, name, "today") == []
    assert tables_holding(deployment, f"comment-of-{name}") == [set()]
    assert api.get(f"/v1/agents/{name}/live-checks")["feedback"] == {"up": 0, "down": 1, "up_rate": 0}


def test_a_thumbs_down_is_analysed_with_its_comment_although_no_check_failed(api, agent, name, judge):
    api.apply(guarded_suite(name, agent.url, judge=judge.url))
    judge.respond = Explainer(lambda asked: [finding(summary=asked.data["checks"].splitlines()[-1])])
    disliked, liked = say(api, name, "One"), say(api, name, "Two")
    api.call("POST", "/v1/feedback", {"turn": disliked, "rating": "down", "comment": "Wrong lamp"})
    api.call("POST", "/v1/feedback", {"turn": liked, "rating": "up"})
    eventually(lambda: sum(bool(turn["feedback"]) for turn in api.items("/v1/turns", agent=name)) == 2)

    started = api.call("POST", "/v1/analyses", {"agent": name, "judge_model": f"{name}-judge"})

    [cluster] = ended(api, f"/v1/analyses/{started['id']}")["clusters"]
    assert [(one["turn_id"], one["checks"]) for one in cluster["examples"]] == [(disliked, ["thumbs-down"])]
    assert cluster["name"].endswith("Wrong lamp")


def test_what_cannot_be_searched_for_or_taken_as_feedback_is_refused_with_its_field(api):
    def refused(**request):
        return list(api.errors("POST", "/v1/feedback", {"rating": "up", **request}))

    assert api.get("/v1/turns", q="灯" * 200)["items"] == []
    api.call("POST", "/v1/feedback", {"turn": UNKNOWN, "rating": "up", "comment": "a" * 5000})

    assert list(api.errors("GET", f"/v1/turns?q={'a' * 201}")) == ["q"]
    assert api.errors("GET", "/v1/threads?q=?!") == {"q": "has no letter or digit to search for"}
    assert list(api.errors("GET", "/v1/turns?trace_id=abc")) == ["trace_id"]
    assert refused(turn=UNKNOWN, comment="a" * 5001) == ["comment"]
    assert refused(turn="lamp", rating="fine") == ["turn", "rating"]
    reply = api.with_new_key("read", "manage").http.post("/v1/feedback", json={"turn": UNKNOWN, "rating": "up"})
    assert (reply.status_code, "'turns' or 'publish'" in reply.text) == (403, True)

"""A judge of live traffic is down for a while. The deployment's timers are scaled down."""

import pytest
from aiohttp import web

from tests.services.ingest.publishing import event, publish, turns_of
from tests.support.api import eventually
from tests.support.chat import live
from tests.support.deployments import WAYS, deploy
from tests.support.mock_server import MockServer, verdict

TURNS = 12
ALERT = {"failure_share": 0.3, "over_last": 10}


@pytest.mark.long
@pytest.mark.parametrize("way", WAYS)
def test_judgements_wait_for_the_judge_and_the_one_notice_is_about_it_and_not_the_agent(way, request, tmp_path):
    with (
        MockServer(lambda received: web.Response(status=503, text="Down for repairs")) as down,
        MockServer(lambda received: verdict(1)) as up,
        MockServer(lambda received: web.Response(text="ok")) as slack,
        deploy(way, request, tmp_path, RUNJURY_JUDGE_NOTICE_SECONDS=3) as deployment,
    ):
        api = deployment.api
        api.call("PUT", "/v1/notifications", {"slack_webhook": slack.url, "disabled_kinds": ["run_problems"]})
        judges = {"down": down, "up": up}
        models = [{"identifier": name, "base_url": server.url, "name": "mock"} for name, server in judges.items()]
        checks = [live(name, "polite_tone", "review", sample=1, judge_model=name, alert=ALERT) for name in judges]
        api.apply({"models": models, "agents": [{"identifier": "support", "live_checks": checks}]})
        publish(api, [event("support") for _ in range(TURNS)])

        [post] = eventually(lambda: slack.received)
        assert post.body["text"] == "Judge unavailable: down"
        assert "repairs" not in str(post.body)
        meanwhile = turns_of(api, "support", TURNS, outcomes=TURNS)
        assert {outcome["name"] for turn in meanwhile for outcome in turn["outcomes"]} == {"up"}

        down.respond = up.respond
        turns = turns_of(api, "support", TURNS, outcomes=2 * TURNS)
        assert [outcome["status"] for turn in turns for outcome in turn["outcomes"]] == ["passed"] * 2 * TURNS
        assert len(up.received) == TURNS
        assert [(alert["kind"], alert["judge"]) for alert in api.items("/v1/alerts")] == [("judge_unavailable", "down")]
        assert (len(slack.received), "Traceback" in deployment.logs()) == (1, False)

"""Notifications. These deployments have no mail server."""

import pytest

from tests.services.alerting.conftest import slack  # noqa: F401
from tests.services.ingest.publishing import NO_SECRET, event, observe, publish
from tests.support.api import eventually, unique

PATH = "/v1/notifications"
NOTHING = {"emails": [], "has_slack_webhook": False, "disabled_kinds": []}


@pytest.fixture
def stand_in(api, slack):  # noqa: F811
    yield slack
    assert api.call("PUT", PATH, {"slack_webhook": None}) == NOTHING


def finished(api, wanted):
    def look():
        found = [delivery for delivery in api.items(f"{PATH}/deliveries", limit=2) if wanted(delivery["notice"])]
        return all(delivery["status"] != "pending" for delivery in found) and found

    return eventually(look)


def test_the_webhook_is_kept_when_left_out_and_is_never_shown_stored_or_logged(deployment, api, stand_in):
    saved = api.call("PUT", PATH, {"emails": ["ops@Example.com", "ops@example.com"], "slack_webhook": stand_in.webhook})
    assert saved == api.get(PATH) == {**NOTHING, "emails": ["ops@example.com"], "has_slack_webhook": True}
    assert api.call("PUT", PATH, {"disabled_kinds": ["live_check_failing"]})["has_slack_webhook"]
    [delivery] = api.call("POST", f"{PATH}/test")["deliveries"]
    log = finished(api, lambda notice: notice == delivery["notice"])
    assert [post.path for post in stand_in.received] == ["/services/T0/B0/s3cretT0ken"]
    assert "s3cretT0ken" not in str(log) + deployment.logs()
    assert deployment.tables_holding("s3cretT0ken") == []


def test_bad_settings_are_refused_by_field_and_change_nothing(api, stand_in):
    wrong = {"emails": ["ops@example.com", "ops"], "slack_webhook": "T0/s3cretT0ken", "disabled_kinds": ["weather"]}
    errors = api.errors("PUT", PATH, wrong)
    assert list(errors) == ["emails[1]", "slack_webhook", "disabled_kinds[0]"]
    assert ("live_check_failing" in errors["disabled_kinds[0]"], "s3cretT0ken" in str(errors)) == (True, False)
    assert api.get(PATH) == NOTHING
    assert "nowhere" in api.refusal(409, "POST", f"{PATH}/test")["detail"]
    api.with_new_key("read", "turns", "publish").refusal(403, "PUT", PATH, {})


def test_a_test_notice_is_sent_once_and_the_log_says_why_a_mail_was_not(deployment, api, stand_in):
    api.call("PUT", PATH, {"emails": ["ops@example.com"], "slack_webhook": stand_in.webhook})
    headers = {"Idempotency-Key": unique("test")}
    first, again = (api.call("POST", f"{PATH}/test", headers=headers) for _ in range(2))
    log = {one["channel"]: one for one in finished(api, lambda notice: notice == first["deliveries"][0]["notice"])}
    assert (first, len(stand_in.received)) == (again, 1)
    assert (log["slack"]["status"], log["mail"]["status"]) == ("sent", "failed")
    assert "RUNJURY_SMTP_URL" in log["mail"]["error"]
    assert "RUNJURY_SMTP_URL" in deployment.logs()


def test_a_failing_check_is_announced_without_conversation_text(api, stand_in, name):
    api.call("PUT", PATH, {"slack_webhook": stand_in.webhook})
    observe(api, name, {**NO_SECRET, "alert": {"failure_share": 0.07, "over_last": 100}})
    publish(api, [event(name, answer="A secret plan." if number < 7 else "Fine.") for number in range(100)])
    [delivery] = finished(api, lambda notice: notice["agent"] == name)
    assert (delivery["status"], delivery["notice"]["kind"]) == ("sent", "live_check_failing")
    [post] = [str(post.body) for post in stand_in.received if name in str(post.body)]
    assert all(words in post for words in ("Live check failing", "no-secret", "7 of its last 100", f"/agents/{name}"))
    assert not any(words in post for words in ("Where is it?", "secret plan", "Fine."))

import shlex

import runjury
from runjury_client import api
from tests.libs.sdk.reports.samples import HOSTILE
from tests.support.api import Api, eventually
from tests.support.chat import Chat
from tests.support.mock_server import MockServer
from tests.support.people import ADMIN, PASSWORD


def test_a_key_is_made_limited_accounted_for_and_revoked(admin, server, shop, monkeypatch):
    limits = "--rate-limit 600 --monthly-turns 5"
    printed = admin(f"keys create ci --scopes turns,read --agents shop --expires 30d {limits}").stdout
    client = Api(server.url, printed.rpartition("Shown only this once: ")[2].strip())
    key = client.get("/v1/me")["key"]
    Chat(client, "shop").say("hi")

    admin(f"keys change {key} --monthly-tokens 5000")
    changed = admin.json(f"keys change {key} --monthly-turns 1 --rate-limit none")
    assert changed["monthly_limit"] == {"turns": 1, "tokens": 5000, "cost": None}
    assert (changed["scopes"], changed["agents"], changed["rate_limit"]) == (["turns", "read"], ["shop"], None)
    [row] = eventually(lambda: admin.json(f"usage --key {key} --since 2d")["items"])
    assert (row["agent"], row["turns"], row["input_tokens"]) == ("shop", 1, 11)
    usage = admin("usage --by key")
    assert " ".join(usage.stdout.split()[6:]) == f"{key} (ci) 1 0 11 7 unknown total 1 0 11 7 unknown"
    assert "unknown cost of 1" in usage.stderr
    assert "monthly limit of 1 turn." in admin.refusal(f"try shop again --key {key}")

    assert admin.json(f"keys change {key} --monthly-cost 2.5")["monthly_limit"]["cost"] == 2.5
    unlimited = "--monthly-turns none --monthly-tokens none --monthly-cost none"
    assert admin.json(f"keys change {key} {unlimited}")["monthly_limit"] is None
    assert "instead of your login" in admin.refusal("keys list", RUNJURY_API_KEY=client.key)
    assert "Revoke the key 'ci'?" in admin.refusal(f"keys revoke {key}")
    assert not admin.json(f"keys show {key}")["revoked_at"]
    admin(f"keys revoke {key} --yes")
    assert admin.json(f"keys show {key}")["revoked_at"]
    whole = admin("keys list").stdout
    monkeypatch.setattr(api, "PAGE_SIZE", 1)
    assert admin("keys list").stdout == whole
    assert len(whole.splitlines()) > 2
    assert client.key not in whole

    [entry] = eventually(lambda: admin.json(f"audit --actor {ADMIN} --action revoke_key --since 1h")["items"])
    assert entry["target"] == {"key": key}
    newest = admin("audit --limit 2")
    assert (len(newest.stdout.splitlines()), newest.stderr) == (3, "There are more. --limit 0 lists all.\n")


def test_a_name_stays_text_and_a_mistake_names_its_flag(admin):
    made = admin(f"keys create {shlex.quote(HOSTILE.replace(chr(0), ''))} --scopes read").stdout
    for printed in (made, admin("keys list").stdout):
        assert "[bold red]x[/] [/nope] :smile: \\x1b[2J\\x9b" in printed
        assert printed.replace("\n", "").isprintable()
    mistakes = {
        "keys create ci --scopes reed": "--scopes: ",
        "keys create ci --scopes read --agents ''": "--agents: ",
        "keys create ci --scopes read --monthly-turns 1.5": "--monthly-turns: ",
        "keys create ci --scopes read --rate-limit many": "--rate-limit takes a number",
        "keys create ci --scopes read --expires soon": "--expires takes a time",
        "keys create ci --scopes read --agents none": "--agents: ",
        "notifications test": "runjury notifications change",
        "audit --actor gone@example.com": "give the id",
        "key list": "Did you mean 'keys'?",
        "keys show KEY-1": "There is no key",
        "people remove ''": "is not a name",
        "usage --by colour": "--by: ",
        "keys list --data missing": "There is no data folder",
        "schedules create nothing --cron @daily": "nothing",
    }
    for line, cause in mistakes.items():
        assert cause in admin.refusal(line), line


def test_a_misspelt_agent_of_a_key_is_pointed_out(admin, shop):
    warned = admin("keys create ci --scopes read --agents shop,shopp").stderr
    assert warned == "warning: there is no agent 'shopp' yet; did you mean 'shop'?\n"


def test_a_secret_in_place_of_a_name_is_neither_sent_nor_shown(terminal, team):
    token = team.admin.http.post("/v1/tokens", json={"name": "x"}).json()["token"]
    with MockServer() as other:
        for line in ("keys show", "schedules show", "people remove", "runs report", "audit --actor"):
            for secret in (team.api.key, team.admin.key, token):
                assert secret not in terminal.refusal(f"{line} {secret} --server {other.url}", RUNJURY_API_KEY="key")
        assert not other.received


def test_an_admin_manages_people_and_the_organizations_below(admin, team):
    assert admin.refusal("people add ada@example.com", "short\n").startswith("runjury: password: must have")
    admin("people add ada@example.com", "her first password\n")
    admin("people add bob@example.com --no-password")
    admin("people set-role ada@example.com admin")
    assert admin.json("people show ada@example.com")["role"] == "admin"
    admin("people set-password ada@example.com", f"{PASSWORD}\n")
    assert "add --yes" in admin.refusal("people remove bob@example.com")
    assert "bob@example.com" in admin("people list").stdout
    admin("people remove bob@example.com", "y\n")
    assert {one["email"] for one in admin.json("people list")["items"]} == {ADMIN, "ada@example.com"}

    admin.login(team.identifier, "ada@example.com")
    made = admin(f"children create web --admin {ADMIN} --capabilities agents", PASSWORD)
    admin("children allow web --capabilities agents,threads")
    assert "Switch off agents for" in admin.refusal("children allow web --capabilities threads")
    assert list(admin.json("children show web")["off"]) == ["evaluations"]
    admin("children allow web --capabilities none --yes")
    assert f"{team.identifier}--web" in admin("children list").stdout
    assert "the whole identifier" in admin.refusal(f"login --organization web --email {ADMIN}", PASSWORD)
    admin(made.stderr.partition("runjury ")[2], PASSWORD)
    assert admin("whoami").stdout.count(f"off; ask an admin of the organization '{team.identifier}'") == 3


def test_a_change_of_settings_or_notifications_keeps_what_it_does_not_name(admin, shop, model):
    admin("settings change --default-judge shop")
    assert "Not confirmed" in admin.refusal("settings change --retention-days 7", "n\n")
    assert admin.json("settings show")["retention_days"] == 90
    changed = admin.json("settings change --retention-days 7 --yes")
    assert changed == {"default_judge": "shop", "publish_outcomes": False, "retention_days": 7}
    assert admin.json("settings change --default-judge none") == {**changed, "default_judge": None}

    model.respond = lambda received: {}
    admin("notifications change --slack-webhook --emails ops@example.com", f"{model.url}/hook\n")
    admin("notifications change --disabled-kinds run_problems")
    kept = {"emails": ["ops@example.com"], "has_slack_webhook": True, "disabled_kinds": ["run_problems"]}
    assert admin.json("notifications show") == kept
    assert admin.json("notifications change --emails none") == {**kept, "emails": []}
    assert "slack" in admin("notifications test").stdout
    eventually(lambda: " sent " in admin("notifications deliveries").stdout)
    assert model.received[-1].path == "/hook"
    assert admin("alerts --agent shop").stdout == "There are none.\n"


def test_a_schedule_is_made_changed_paused_and_deleted(admin, team, shop):
    creating = "schedules create shop --cron '0 6 1 1 *' --time-zone Asia/Tokyo --agents shop"
    assert "--key: " in admin.refusal(creating)
    schedule = admin.json(f"{creating} --key {team.api.key_id}")["id"]
    assert "-01-01 06:00:00+09:00" in admin("schedules list --evaluation shop").stdout
    assert "--cron: " in admin.refusal(f"schedules change {schedule} --cron never")
    changed = admin.json(f"schedules change {schedule} --cron '0 7 1 1 *' --agents all")
    assert (changed["agents"], changed["time_zone"], changed["key"]) == (None, "Asia/Tokyo", team.api.key_id)
    admin(f"schedules pause {schedule}")
    assert admin.json(f"schedules show {schedule}")["paused"]
    assert "-01-01 07:00:00+09:00" in admin(f"schedules resume {schedule}").stdout
    assert "Not confirmed" in admin.refusal(f"schedules delete {schedule}")
    admin(f"schedules delete {schedule} --yes")
    assert admin.json("schedules list")["items"] == []


def test_an_erasure_is_confirmed_and_can_be_waited_for(admin, team, shop):
    chat = Chat(team.api, "shop")
    turn = chat.turn(chat.say("I live at 4 Elm Row", user="u-1").turn_id)["id"]
    assert "either --user or --thread" in admin.refusal("erase --user u-1 --thread t")
    assert f"'u-1' from {team.identifier}" in admin.refusal("erase --user u-1", "n\n")
    assert admin.json("erasures")["items"] == []
    assert "is carried out" in admin("erase --user u-1 --wait", "y\n").stdout
    assert "Elm Row" not in team.api.http.get(f"/v1/turns/{turn}").text
    assert "still waits for" in admin("erase --thread t --yes --wait --timeout 0", exits=3).stderr
    assert all(part in admin("erasures").stdout for part in (" erased ", f"({ADMIN})"))


def test_a_stored_run_is_listed_and_reported_with_what_became_of_its_text(admin, team, shop):
    [run] = team.api.http.post("/v1/evaluations/shop/runs", json={"on_behalf_of": "u-1"}).json()["runs"]
    eventually(lambda: admin.json("runs list --evaluation shop")["items"][0]["finished_at"])
    assert admin(f"runs cancel {run['id']}").stdout == f"{run['id']} is completed.\n"
    admin("erase --user u-1 --wait --yes")
    assert admin("runs list").stdout.split()[-5:] == ["shop@1", "shop@1", "ok", "100%", "erased"]
    assert admin.json("runs list --schedule SCH-1")["items"] == []
    assert "conversations were erased" in admin(f"runs report {run['id']} --json out.json").stdout
    assert [report.id for report in runjury.read_reports("out.json")] == [run["id"]]


def test_a_data_folder_is_administered_without_a_server(terminal, tmp_path):
    (tmp_path / "data").mkdir()
    assert terminal.json("erase --thread t --yes --timeout 60 --data data")["status"] == "erased"


def test_a_model_is_tested_and_its_uses_are_listed(admin, team, shop, model):
    assert admin("models test shop").stdout == "shop works, for chat.\n"
    assert "shop" in admin("models list").stdout
    assert [use["kind"] for use in admin.json("models uses shop")["uses"]] == ["agent"]

    wrong = {"base_url": f"{model.url}/chat/completions", "protocol": "anthropic"}
    team.api.call("POST", "/v1/models", {"identifier": "wrong", "name": "any", **wrong})
    assert "The address ends in /chat/completions" in admin("models test wrong", exits=1).stdout

"""The services, started with the very commands and environment of the compose file."""

import re
import subprocess
from urllib.parse import urlsplit

import pytest
from aiohttp import web

from deploy.local.mailpit import Mailpit
from deploy.local.server import HOST
from tests.deploy import compose
from tests.deploy.chart import NAMES
from tests.deploy.containers import assert_a_turn_is_guarded_and_stored, judged_run, overview_for
from tests.deploy.tools import output, run
from tests.support.api import Api, eventually, unique
from tests.support.mock_server import MockServer
from tests.support.servers import fresh_database, own_server

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compose")
    (folder / "runjury.env").write_text(f"RUNJURY_TOPIC_PREFIX={unique('test')}\nRUNJURY_KAFKA_PARTITIONS=1\n")
    return compose.services(folder, RUNJURY_ALLOWED_NETWORKS=HOST)


@pytest.fixture(scope="module")
def mailpit(services):
    with own_server(lambda: Mailpit(services["mailpit"]["command"])) as running:
        yield running


@pytest.fixture(scope="module")
def containers(runtime, services, mailpit, tmp_path_factory, postgres_url, kafka_bootstrap):
    described = {name: (services[name]["command"], services[name]["environment"]) for name in (*NAMES, "migrate")}
    database = "postgresql://{POSTGRES_USER}:{POSTGRES_PASSWORD}@postgres:5432/{POSTGRES_USER}"
    [broker] = re.findall(r"kafka:\d+", services["kafka"]["environment"]["KAFKA_ADVERTISED_LISTENERS"])
    with fresh_database(postgres_url) as url, runtime(tmp_path_factory.mktemp("logs"), described) as running:
        running.start(
            {
                database.format(**services["postgres"]["environment"]): url,
                broker: kafka_bootstrap,
                "mailpit:1025": f"{HOST}:{mailpit.smtp_port}",
                **{f"{name}:{port}": address for (name, port), address in running.addresses.items()},
            }
        )
        yield running


@pytest.fixture(scope="module")
def api(services, containers):
    url = containers.url("gateway", services["gateway"]["ports"][0]["target"])
    return Api(url, services["registry"]["environment"]["RUNJURY_BOOTSTRAP_KEY"])


def test_every_health_check_succeeds_and_fails_on_an_error(services, containers, mailpit):
    def status(name, address):
        how, program, *arguments = services[name]["healthcheck"]["test"]
        assert (how, program, "127.0.0.1:8000" in arguments[-1]) == ("CMD", "python", True)
        arguments[-1] = arguments[-1].replace("127.0.0.1:8000", address)
        return subprocess.run([*containers.python(), *arguments], check=False).returncode

    assert {status(name, containers.addresses[name, 8000]) for name in NAMES} == {0}
    with MockServer(lambda _: web.Response(status=503)) as unready:
        assert status("gateway", urlsplit(unready.url).netloc) == 1
    _, _, *arguments = services["mailpit"]["healthcheck"]["test"]
    output(run("mailpit", *arguments, MP_UI_BIND_ADDR=urlsplit(mailpit.url).netloc))


def test_a_run_with_a_judged_check_completes(api):
    assert judged_run(api) == ("ok", "passed", "passed")


def test_a_guarded_turn_is_blocked_and_stored(api):
    assert_a_turn_is_guarded_and_stored(api)


def test_the_first_admin_sees_the_console(services, containers, api):
    console = containers.url("console", services["console"]["ports"][0]["target"])
    credentials = services["registry"]["environment"]["RUNJURY_BOOTSTRAP_ADMIN"]
    assert "admin@example.com" in overview_for(credentials, api, console)


def test_a_notice_arrives_in_the_mail_catcher(api, containers, mailpit):
    api.call("PUT", "/v1/notifications", {"emails": ["ops@example.com"]})
    api.call("POST", "/v1/notifications/test")

    def recipients():
        mails = containers.http.get(f"{mailpit.url}/api/v1/messages").json()["messages"]
        return sorted(one["Address"] for mail in mails for one in mail["To"])

    eventually(lambda: recipients() == ["admin@example.com", "ops@example.com"])

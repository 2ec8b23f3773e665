"""schemathesis on every operation: no 5xx, and no status, content type or body that the document does not allow."""

import os
from contextlib import suppress

import pytest

from runjury_gateway.chat import PATHS
from tests.support.access import samples
from tests.support.access.addresses import confined
from tests.support.access.preconditions import order
from tests.support.access.probes import assert_none
from tests.support.deployments import Embedded
from tests.support.people import new_person

ASKED = os.environ.get("RUNJURY_TEST_EXAMPLES")
MOCK = "http://127.0.0.1:1"


@pytest.fixture
def fuzzer(deployment, models):
    # Not above, where every worker would import schemathesis while collecting.
    from tests.support.access.fuzzer import Fuzzer

    return Fuzzer(deployment.api.get("/openapi.json"), deployment.url, models.url)


@pytest.fixture
def left_quiet(home):
    """Other tests share the deployment."""
    yield
    admin = home.organization.admin
    for schedule in admin.items("/v1/schedules"):
        admin.call("DELETE", f"/v1/schedules/{schedule['id']}")
    for run in admin.items("/v1/runs", status=["queued", "running"]):
        admin.call("POST", f"/v1/runs/{run['id']}/cancel")


def names_for(operation, home, spare_key):
    """Earlier cases rename the evaluation, and limit the key at random, which must not be the one that pays."""
    renaming = str(operation) == "PUT /v1/evaluations/{evaluation}"
    names = home.names | {"key": spare_key} | ({} if renaming else {"evaluation": home.names["evaluation/id"]})
    if "/drafts/{" in operation.path:
        # They may also have left the organization without a judge for the drafts.
        with suppress(AssertionError):
            names |= samples.make_drafts(home.organization.admin, names)
    return names


@pytest.mark.long
@pytest.mark.timeout(0 if ASKED else 900)
@pytest.mark.usefixtures("left_quiet")
def test_no_input_gets_a_server_error_or_a_reply_outside_the_schema(deployment, home, operations, fuzzer):
    # Unless more is asked for, the two ways share the work. What sets PostgreSQL apart is at the edges.
    embedded = isinstance(deployment, Embedded)
    examples, edges = (int(ASKED), True) if ASKED else (2, False) if embedded else (0, True)
    organization = home.organization
    admin, spare_key = new_person(organization.admin, "admin"), organization.admin.with_new_key("turns").key_id
    # A turn comes before the agent is edited at random, since a broken agent rightly gives 502.
    for operation in sorted(operations, key=lambda one: (not one.reads, one.path not in PATHS.values(), order(one))):
        api, names = organization.api if operation.needs == "publish" else admin, names_for(operation, home, spare_key)
        requests = [*fuzzer.at_the_edges(operation, names)] if edges else []
        requests += fuzzer.generated(operation, names, examples)
        requests.insert(len(requests) if operation.method == "DELETE" else 0, fuzzer.valid(operation, names))
        for request in requests:
            fuzzer.send(operation, request, api)

    assert_none(f"{fault}\n{example}\n" for fault, example in fuzzer.faults.items())
    never_succeeded = [name for name, statuses in fuzzer.statuses.items() if min(statuses) >= 300]
    assert len(never_succeeded) < len(operations) / 5, never_succeeded


@pytest.mark.parametrize("address", ["http://a.example/x", " HTTPS:\n/\t/a.example", '{"url": "\\u0068ttp"}'])
def test_an_address_is_replaced_wherever_it_is(address):
    generated = {"any": [{"thing": address}], address: address.encode()}
    assert confined(generated, MOCK) == {"any": [{"thing": MOCK}], MOCK: MOCK.encode()}


def test_address_fields_and_mail_addresses_are_replaced_and_other_text_is_kept():
    replaced = confined({"base_url": "a.example", "emails": ["a@b"], "any": "a@b.example", "model": "shop@3"}, MOCK)
    hosts = [address.partition("@")[2] for address in (*replaced["emails"], replaced["any"])]
    assert (replaced["base_url"], hosts, replaced["model"]) == (MOCK, ["localhost"] * 2, "shop@3")

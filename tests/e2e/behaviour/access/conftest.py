from dataclasses import dataclass

import pytest

from tests.support.access import samples
from tests.support.access.operations import operations_of
from tests.support.access.stored import Stored
from tests.support.people import Organization, new_organization


@dataclass
class Home:
    """A furnished organization. `shared` names what concerns all of it, and `names` also one agent's things."""

    organization: Organization
    stored: Stored
    shared: dict
    names: dict

    @property
    def names_for_a_key(self):
        return {kind: name for kind, name in self.names.items() if kind != "payer"}


@pytest.fixture(scope="module")
def models():
    with samples.model_server() as server:
        yield server


@pytest.fixture(scope="module")
def operations(deployment):
    return operations_of(deployment.api.get("/openapi.json"))


@pytest.fixture(scope="module")
def furnish(deployment, models):
    def furnished():
        organization = new_organization(deployment.api)
        shared = samples.furnish_organization(organization, models.url)
        names = shared | samples.furnish_agent(organization.api, shared)
        constants = {"url": models.url, "home": organization.identifier}
        return Home(organization, Stored(deployment, organization.identifier), shared, names | constants)

    return furnished


@pytest.fixture(scope="module")
def home(furnish):
    return furnish()

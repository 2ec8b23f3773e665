from types import SimpleNamespace

from runjury_aggregator.rollouts import service
from runjury_aggregator.rollouts.store import Sides
from runjury_contracts.agents.agents import AgentContent
from runjury_contracts.turns.outcomes import PlannedCheck
from runjury_kit.addresses import Addresses
from runjury_kit.keyring import Keyring
from tests.support.chat import live


async def test_a_check_has_not_changed_because_two_secret_keys_have_sealed_its_address(monkeypatch):
    def planned(name, key, token):
        url = Addresses(Keyring(key), "acme").seal(f"https://checks.example/?token={token}")
        [check] = AgentContent(live_checks=[live(name, "http", "observe", url=url)]).live_checks
        return PlannedCheck(position=0, check=check.plain(), live=check.terms())

    async def agent(_organization, _agent, version):
        key = "old" if version == 1 else "new"
        return SimpleNamespace(live=[planned("same", key, "one"), planned("moved", key, version)])

    async def directory_of(_context):
        return SimpleNamespace(agent=agent)

    monkeypatch.setattr(service, "directory_of", directory_of)
    context = SimpleNamespace(keyring=Keyring("new", "old"))

    changes = await service._changes(context, Sides("acme", "shop", "version", 1, 2), None)

    assert changes == {"same": None, "moved": "changed"}

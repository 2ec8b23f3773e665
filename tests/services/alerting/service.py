"""The alerting service without its process."""

import asyncio
from types import SimpleNamespace

from runjury_alerting.destinations.apprise_urls import OperatorDestinations
from runjury_alerting.destinations.service import Destinations, replace_notifications
from runjury_alerting.destinations.slack import Slack
from runjury_alerting.notices.handlers import on_events
from runjury_alerting.notices.jobs import Notifier
from runjury_alerting.notices.service import list_alerts, list_deliveries
from runjury_base.problems import Unavailable
from runjury_contracts.access.callers import Caller
from runjury_contracts.events.events import ThresholdBreached
from runjury_contracts.live.notifications import NotificationsSpec
from runjury_contracts.live.rates import Breach
from runjury_kit.database.pagination import Paging
from runjury_kit.loops import running
from runjury_kit.settings import Settings
from runjury_models.http.policy import AddressPolicy
from tests.services.hosting import Clock

OPS, DEV = "ops@example.com", "dev@example.com"


def caller(organization, **limited):
    return Caller(organization=organization, key="KEY-1", scopes=["read", "manage"], **limited)


class Alerting:
    def __init__(self, context, mail):
        self._context, self._mail, self.clock = context, mail, Clock()
        self.admins, self.apprise_urls = [], None
        self.first_version = 1
        """Of every agent. None while the registry is down."""

    async def organization(self, identifier):
        """As the directory."""
        return SimpleNamespace(admins=self.admins)

    async def agent(self, organization, agent, drafts):
        if self.first_version is None:
            raise Unavailable("The registry does not answer.")
        return SimpleNamespace(agent=SimpleNamespace(first_version=self.first_version))

    async def successors(self, organization):
        return {}

    def replica(self):
        """It shares nothing but the database with any other, like a process after a restart."""
        operator = OperatorDestinations(Settings(apprise_urls=self.apprise_urls), self._context.keyring)
        destinations = Destinations(self._context, self, self._mail, Slack(AddressPolicy(allow_private=True)), operator)
        return Notifier(self._context, destinations, self.clock)

    async def configure(self, organization="default", **fields):
        await replace_notifications(self.replica().destinations, caller(organization), NotificationsSpec(**fields))

    async def breach(self, organization="default", agent="support", check="no-iban", time=None, **fields):
        counted = {"failed": 14, "undecided": 1, "over_last": 50, "failure_share": 0.3}
        data = Breach(agent=agent, agent_version=3, check=check, **counted, **fields)
        event = ThresholdBreached(source="test", organization=organization, time=time or self.clock(), data=data)
        await on_events(self.replica(), [event, event])

    async def log(self, organization="default"):
        return (await list_deliveries(self._context, caller(organization), Paging())).items[::-1]

    async def alerts(self, **limited):
        return (await list_alerts(self._context, self, caller("default", **limited), None, Paging())).items

    async def deliver(self):
        """Runs two workers until nothing is pending, and returns what became of each delivery."""
        async with running([self.replica().worker.run, self.replica().worker.run]):
            while any(delivery.status == "pending" for delivery in await self.log()):
                await asyncio.sleep(0.02)
        return [(one.address or one.channel, one.status, one.attempts) for one in await self.log()]

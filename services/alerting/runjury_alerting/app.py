"""Wires the alerting service."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

from runjury_alerting.mail import Mail
from runjury_alerting.notifier import Notifier
from runjury_alerting.slack import Slack
from runjury_contracts.events import ThresholdBreached
from runjury_kit.service import Context, Service
from runjury_models.policy import AddressPolicy


@asynccontextmanager
async def open_service(context: Context) -> AsyncIterator[Service]:
    slack = Slack(AddressPolicy(context.settings.allowed_networks, allow_private=context.embedded))
    with closing(Mail(context.settings)) as mail:
        notifier = Notifier(context, mail, slack)
        yield Service(state=notifier, handlers={ThresholdBreached: notifier.on_breaches}, loops=[notifier.worker.run])

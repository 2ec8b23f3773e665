"""Wires the alerting service."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

from runjury_alerting.destinations import Destinations
from runjury_alerting.further import FurtherDestinations
from runjury_alerting.mail import Mail
from runjury_alerting.notifier import Notifier
from runjury_alerting.slack import Slack
from runjury_contracts.events.events import Event, JudgeUnavailable, RunFinished, ThresholdBreached, TickMissed
from runjury_kit.directory import directory_of
from runjury_kit.service import Context, Handler, Service
from runjury_models.policy import AddressPolicy


@asynccontextmanager
async def open_service(context: Context) -> AsyncIterator[Service]:
    settings = context.settings
    slack = Slack(AddressPolicy(settings.allowed_networks, allow_private=context.embedded))
    with closing(Mail(settings)) as mail, closing(FurtherDestinations(settings, context.keyring)) as further:
        notifier = Notifier(context, Destinations(context, await directory_of(context), mail, slack, further))
        handlers: dict[type[Event], Handler] = {
            ThresholdBreached: notifier.on_breaches,
            JudgeUnavailable: notifier.on_outages,
            RunFinished: notifier.on_finished_runs,
            TickMissed: notifier.on_missed_ticks,
        }
        yield Service(state=notifier, handlers=handlers, loops=[notifier.worker.run])

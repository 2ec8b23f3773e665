from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from functools import partial

from runjury_alerting.destinations.apprise_urls import OperatorDestinations
from runjury_alerting.destinations.mail import Mail
from runjury_alerting.destinations.service import Destinations
from runjury_alerting.destinations.slack import Slack
from runjury_alerting.notices.handlers import on_events
from runjury_alerting.notices.jobs import Notifier
from runjury_contracts.events.events import JudgeUnavailable, RolloutEnded, RunFinished, ThresholdBreached, TickMissed
from runjury_directory.client import directory_of
from runjury_kit.service import Context, Service
from runjury_models.process import policy_of


@asynccontextmanager
async def open_service(context: Context) -> AsyncIterator[Service]:
    settings = context.settings
    slack = Slack(policy_of(context))
    with closing(Mail(settings)) as mail, closing(OperatorDestinations(settings, context.keyring)) as operator:
        notifier = Notifier(context, Destinations(context, await directory_of(context), mail, slack, operator))
        kinds = (ThresholdBreached, JudgeUnavailable, RunFinished, TickMissed, RolloutEnded)
        yield Service(notifier, dict.fromkeys(kinds, partial(on_events, notifier)), loops=[notifier.worker.run])

"""The process's one client, so that a model's limits hold across the services in it."""

from contextlib import AbstractAsyncContextManager, aclosing

from runjury_kit.service import Context
from runjury_models.http.policy import AddressPolicy
from runjury_models.http.session import trusting
from runjury_models.outbound import Outbound
from runjury_models.throttle.attempts import WaitLimits


async def outbound_of(context: Context) -> Outbound:
    return await context.shared.get(_open, context)


def policy_of(context: Context) -> AddressPolicy:
    """Raises SetupError."""
    settings = context.settings
    if settings.ca_file:
        trusting(settings.ca_file)
    proxy = settings.require("proxy_url") if settings.proxy_url else None
    return AddressPolicy(settings.allowed_networks, context.embedded, proxy, settings.ca_file)


def _open(context: Context) -> AbstractAsyncContextManager[Outbound]:
    settings = context.settings
    waits = WaitLimits(settings.rate_limit_wait_seconds, settings.outage_wait_seconds, settings.live_wait_seconds)
    return aclosing(Outbound(policy_of(context), settings.limits, waits))

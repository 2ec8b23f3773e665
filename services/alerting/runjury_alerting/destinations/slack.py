"""Slack's incoming webhooks.

They are not left to apprise: a webhook is a tenant's address, and apprise's client can neither check an address
as it connects nor bound a reply.
"""

import asyncio
from contextlib import aclosing
from html import escape
from ipaddress import ip_address
from urllib.parse import urlsplit

import aiohttp

from runjury_alerting.destinations.domain import NotDelivered
from runjury_base.documents import JsonObject
from runjury_contracts.live.notifications import Notice
from runjury_models.failures import is_passing
from runjury_models.http.policy import AddressPolicy
from runjury_models.http.sender import UNTRUSTED
from runjury_models.http.session import AddressRefused, PolicedSession

TIMEOUT_SECONDS = 15


class Slack:
    def __init__(self, policy: AddressPolicy) -> None:
        self._policy = policy

    def objection(self, webhook: str) -> str | None:
        """Why the webhook may not be saved, if its host is a refused IP address. A name is checked on connecting."""
        try:
            address = ip_address(urlsplit(webhook).hostname or "")
        except ValueError:
            return None
        return self._policy.refusal(str(address))

    async def send(self, webhook: str, notice: Notice) -> None:
        """Raises NotDelivered. The reply's body is never read, and no error is quoted: either may echo the address."""
        try:
            async with (
                asyncio.timeout(TIMEOUT_SECONDS),
                aclosing(PolicedSession(self._policy)) as session,
                await session.request("POST", webhook, json=_message(notice)) as reply,
            ):
                status = reply.status
        except AddressRefused as refusal:
            raise NotDelivered(f"The webhook was not called: {refusal}.", retryable=False) from None
        except aiohttp.ClientConnectorCertificateError:
            raise NotDelivered(f"The webhook was not called: {UNTRUSTED}.", retryable=True) from None
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise NotDelivered(f"The webhook did not answer ({type(error).__name__}).", retryable=True) from None
        if not 200 <= status < 300:
            redirect = ", a redirect, which is not followed" if 300 <= status < 400 else ""
            raise NotDelivered(f"The webhook answered HTTP {status}{redirect}.", retryable=is_passing(status))


def _message(notice: Notice) -> JsonObject:
    """The top-level text is what a push notification shows. Slack asks for just three characters to be escaped."""
    title = escape(notice.title, quote=False)
    attachment = {"title": title, "text": escape(notice.text, quote=False)}
    return {"username": "Runjury", "text": title, "mrkdwn": False, "attachments": [attachment]}

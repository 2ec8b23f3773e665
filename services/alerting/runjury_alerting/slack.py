"""Slack's incoming webhooks.

apprise writes the message, but does not post it: a webhook is a tenant's address, and apprise's client can neither
check an address as it connects nor bound a reply.
"""

import asyncio
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import aiohttp

from runjury_alerting.domain import NotDelivered
from runjury_contracts.base import JsonObject
from runjury_contracts.notifications import Notice
from runjury_models.failures import is_passing
from runjury_models.policy import AddressPolicy
from runjury_models.session import AddressRefused, open_session

TIMEOUT_SECONDS = 15


class Slack:
    def __init__(self, policy: AddressPolicy) -> None:
        self._policy = policy

    def objection(self, webhook: str) -> str | None:
        """What can be said against it when it is saved. A host name is judged at each connection."""
        try:
            address = ip_address(urlsplit(webhook).hostname or "")
        except ValueError:
            return None
        return self._policy.refusal(str(address))

    async def send(self, webhook: str, notice: Notice) -> None:
        """Raises NotDelivered. The reply's body is never read, and no error is quoted: either may echo the address."""
        message = await asyncio.to_thread(_message, notice)
        try:
            async with (
                asyncio.timeout(TIMEOUT_SECONDS),
                open_session(self._policy, None) as session,
                session.post(webhook, json=message, allow_redirects=False) as reply,
            ):
                status = reply.status
        except AddressRefused as refusal:
            raise NotDelivered(f"The webhook was not called: {refusal}.", may_pass=False) from None
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise NotDelivered(f"The webhook did not answer ({type(error).__name__}).", may_pass=True) from None
        if not 200 <= status < 300:
            redirect = ", a redirect, which is not followed" if 300 <= status < 400 else ""
            raise NotDelivered(f"The webhook answered HTTP {status}{redirect}.", may_pass=is_passing(status))


def _message(notice: Notice) -> JsonObject:
    from apprise import Apprise, AppriseAsset
    from apprise.plugins.slack import NotifySlack

    written: list[JsonObject] = []

    class Unsent(NotifySlack):  # type: ignore[no-untyped-call]
        # Should a later apprise stop calling `_send`, it finds no address to post to.
        webhook_url = "unsent:"

        def _send(self, url: str, payload: JsonObject, *_: Any, **__: Any) -> JsonObject:
            written.append(payload)
            return {"ok": True}

    tokens = dict.fromkeys(("token_a", "token_b", "token_c"), "0")
    asset = AppriseAsset(async_mode=False)
    plugin = Unsent(**tokens, include_image=False, include_footer=False, asset=asset)  # type: ignore[no-untyped-call]
    Apprise(plugin).notify(notice.text, notice.title, body_format="text").close()
    [message] = written
    return message

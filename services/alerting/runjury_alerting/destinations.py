"""Who gets an organization's notices, and the way to each."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from runjury_alerting import store
from runjury_alerting.domain import NotDelivered
from runjury_alerting.further import FurtherDestinations
from runjury_alerting.mail import Mail
from runjury_alerting.slack import Slack
from runjury_base.problems import Refused
from runjury_contracts.live.notifications import Delivery, Notifications, mail_address
from runjury_kit.directory import Directory
from runjury_kit.jobs.queue import Lease
from runjury_kit.service import Context

Destination = tuple[Literal["mail", "slack", "operator"], str | None]


@dataclass(frozen=True)
class Destinations:
    context: Context
    directory: Directory
    mail: Mail
    slack: Slack
    further: FurtherDestinations

    async def admins(self, organization: str) -> list[str]:
        """None without a mail server: nobody asked for these mails, so they should not fill the log with failures."""
        addresses = []
        if self.mail.has_server:
            for admin in (await self.directory.organization(organization)).admins:
                with suppress(ValueError):
                    addresses.append(mail_address(admin))
        return addresses

    def of(self, organization: str, wanted: Notifications, admins: Sequence[str]) -> list[Destination]:
        emails = {address.lower(): address for address in (*admins, *wanted.emails)}
        found: list[Destination] = [("mail", address) for address in emails.values()]
        if wanted.has_slack_webhook:
            found.append(("slack", None))
        return [*found, *(("operator", label) for label in self.further.of(organization))]

    async def send(self, lease: Lease[Delivery]) -> None:
        """Destinations are read at each attempt: one that was mended is used, and one that was removed is not."""
        delivery, organization = lease.payload(), lease.organization
        address, notice = delivery.address or "", delivery.notice
        wanted, sealed = await self.context.db.read(
            lambda c: (store.notifications(c, organization), store.sealed_webhook(c, organization))
        )
        mailed = delivery.channel == "mail" and (address in wanted.emails or address in await self.admins(organization))
        lease.ensure()
        if mailed:
            await self.mail.send(address, notice)
        elif delivery.channel == "slack" and sealed:
            await self.slack.send(self._unseal(sealed), notice)
        elif delivery.channel == "operator" and (url := self.further.of(organization).get(address)):
            await self.further.send(url, notice)
        else:
            raise NotDelivered("The destination was removed.", may_pass=False)

    def _unseal(self, sealed: str) -> str:
        try:
            return self.context.keyring.unseal(sealed)
        except Refused as refusal:
            raise NotDelivered(str(refusal), may_pass=True) from None

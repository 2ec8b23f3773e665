"""Who gets an organization's notices, and the way to each."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, select, update

from runjury_alerting.destinations import tables
from runjury_alerting.destinations.apprise_urls import OperatorDestinations
from runjury_alerting.destinations.domain import NotDelivered
from runjury_alerting.destinations.mail import Mail
from runjury_alerting.destinations.slack import Slack
from runjury_base.problems import Refused, invalid_field
from runjury_contracts.access.audit import FieldChange
from runjury_contracts.access.callers import Caller
from runjury_contracts.live.notifications import Delivery, Notifications, NotificationsSpec, mail_address
from runjury_directory.client import Directory
from runjury_kit import audit
from runjury_kit.changes import changes_between
from runjury_kit.database.statements import insert_new
from runjury_kit.jobs.queue import Lease
from runjury_kit.service import Context

Destination = tuple[Literal["mail", "slack", "operator"], str | None]


@dataclass(frozen=True)
class Destinations:
    context: Context
    directory: Directory
    mail: Mail
    slack: Slack
    operator: OperatorDestinations

    async def admins(self, organization: str) -> list[str]:
        """The admins' addresses. Empty without a mail server: unasked mails should not fill the log with failures."""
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
        return [*found, *(("operator", label) for label in self.operator.of(organization))]

    async def send(self, lease: Lease[Delivery]) -> None:
        """Destinations are read at each attempt: one that was mended is used, and one that was removed is not."""
        delivery = lease.payload()
        organization = lease.organization
        address = delivery.address or ""
        webhook = select(tables.destinations.c.slack_webhook).filter_by(organization=organization)
        wanted, sealed = await self.context.db.read(lambda c: (destinations_of(c, organization), c.scalar(webhook)))
        mailed = delivery.channel == "mail" and (address in wanted.emails or address in await self.admins(organization))
        lease.ensure()
        if mailed:
            await self.mail.send(address, delivery.notice)
        elif delivery.channel == "slack" and sealed:
            await self.slack.send(self._unseal(sealed), delivery.notice)
        elif delivery.channel == "operator" and (url := self.operator.find(organization, address)):
            await self.operator.send(url, delivery.notice)
        else:
            raise NotDelivered("The destination was removed.", retryable=False)

    def _unseal(self, sealed: str) -> str:
        try:
            return self.context.keyring.unseal(sealed)
        except Refused as refusal:
            raise NotDelivered(str(refusal), retryable=True) from None


async def get_notifications(context: Context, caller: Caller) -> Notifications:
    return await context.db.read(lambda connection: destinations_of(connection, caller.organization))


async def replace_notifications(destinations: Destinations, caller: Caller, spec: NotificationsSpec) -> Notifications:
    context = destinations.context
    organization = caller.organization
    webhook = spec.slack_webhook.get_secret_value() if spec.slack_webhook else None
    if webhook and (objection := destinations.slack.objection(webhook)):
        raise invalid_field("slack_webhook", objection)
    emails = list({address.lower(): address for address in spec.emails}.values())
    values: dict[str, object] = {"emails": emails, "disabled_kinds": sorted(set(spec.disabled_kinds))}
    if "slack_webhook" in spec.model_fields_set:
        values["slack_webhook"] = context.keyring.seal(webhook) if webhook else None

    def write(connection: Connection) -> Notifications:
        before = destinations_of(connection, organization)
        insert_new(connection, tables.destinations, [{"organization": organization, **values}])
        connection.execute(update(tables.destinations).filter_by(organization=organization).values(values))
        after = destinations_of(connection, organization)
        changes = changes_between(before, after)
        if webhook and before.has_slack_webhook:
            changes.append(FieldChange(field=["slack_webhook"]))
        audit.record(context, connection, caller, "replace_notifications", changes=changes)
        return after

    return await context.db.write(write)


def destinations_of(connection: Connection, organization: str) -> Notifications:
    row = connection.execute(select(tables.destinations).filter_by(organization=organization)).first()
    if row is None:
        return Notifications()
    return Notifications(
        emails=row.emails, has_slack_webhook=row.slack_webhook is not None, disabled_kinds=row.disabled_kinds
    )

"""The queries of destinations."""

from sqlalchemy import Connection, select, update

from runjury_alerting.destinations.tables import destinations
from runjury_contracts.live.notifications import Notifications, NotificationsSpec
from runjury_kit.database.statements import insert_new
from runjury_kit.keyring import Keyring


def destinations_of(connection: Connection, organization: str) -> Notifications:
    row = connection.execute(select(destinations).filter_by(organization=organization)).first()
    if row is None:
        return Notifications()
    return Notifications(
        emails=row.emails, has_slack_webhook=row.slack_webhook is not None, disabled_kinds=row.disabled_kinds
    )


def sealed_webhook(connection: Connection, organization: str) -> str | None:
    sealed: str | None = connection.scalar(select(destinations.c.slack_webhook).filter_by(organization=organization))
    return sealed


def save(connection: Connection, keyring: Keyring, organization: str, spec: NotificationsSpec) -> Notifications:
    emails = list({address.lower(): address for address in spec.emails}.values())
    values: dict[str, object] = {"emails": emails, "disabled_kinds": sorted(set(spec.disabled_kinds))}
    if "slack_webhook" in spec.model_fields_set:
        values["slack_webhook"] = keyring.seal(spec.slack_webhook.get_secret_value()) if spec.slack_webhook else None
    insert_new(connection, destinations, [{"organization": organization, **values}])
    connection.execute(update(destinations).filter_by(organization=organization).values(values))
    return destinations_of(connection, organization)

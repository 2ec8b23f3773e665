"""`Idempotency-Key`: a creating call that is sent again gets its first reply, and creates nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Column, Connection, Table, Text, insert, select

from runjury_base.ids import digest
from runjury_base.problems import invalid_field
from runjury_contracts.access.callers import Caller
from runjury_kit.database.columns import Moment, Name, now
from runjury_kit.database.schema import Schema
from runjury_kit.database.statements import lock
from runjury_kit.keyring import Keyring
from runjury_kit.service import Context, schema_of
from runjury_kit.transport import Document

REPLY_RETENTION = timedelta(days=1)


def replies_table(schema: Schema) -> Table:
    table = schema.table(
        "replies",
        Column("id", Name, primary_key=True),
        Column("fingerprint", Text, nullable=False),
        Column("evaluation_id", Name, index=True),
        Column("created_at", Moment, nullable=False),
        # Sealed, because the reply to making a key holds that key.
        Column("reply", Text, nullable=False, info={"sealed": True}),
    )
    schema.expire(table.c.created_at, REPLY_RETENTION)
    return table


@dataclass(frozen=True)
class Attempt:
    """One sending of a creating call. `once` runs the creation only if no earlier sending did."""

    table: Table
    keyring: Keyring
    organization: str
    id: str | None
    """None when the caller sent no key."""
    fingerprints: list[str]
    """Of the request, under each secret key."""

    def earlier_reply(self, connection: Connection, shape: type[Document]) -> Document | None:
        row = self.id and connection.execute(select(self.table).where(self.table.c.id == self.id)).first()
        if not row:
            return None
        if row.fingerprint not in self.fingerprints:
            raise invalid_field("Idempotency-Key", "was already used for a different request")
        return shape.model_validate_json(self.keyring.unseal(row.reply), extra="ignore")

    def once(
        self,
        connection: Connection,
        shape: type[Document],
        create: Callable[[], Document],
        evaluation: Callable[[Document], str | None] = lambda _reply: None,
    ) -> Document:
        """`evaluation` names the one whose deletion also erases the reply. A refused call stores nothing."""
        if self.id is None:
            return create()
        lock(connection, self.table.name, self.id)
        if earlier := self.earlier_reply(connection, shape):
            return earlier
        reply = create()
        connection.execute(
            insert(self.table).values(
                organization=self.organization,
                id=self.id,
                fingerprint=self.fingerprints[0],
                evaluation_id=evaluation(reply),
                created_at=now(),
                reply=self.keyring.seal(reply.model_dump_json()),
            )
        )
        return reply


def attempt_of(context: Context, caller: Caller, key: str | None, asked: Sequence[bytes] = ()) -> Attempt:
    """`asked` holds the parts of the request, so that a key that is reused for another one is noticed."""
    table = schema_of(context.service).metadata.tables[f"{context.service}_replies"]
    attempt_id = None if key is None else digest(caller.organization, caller.actor, key)
    fingerprints = [mac.hex() for mac in context.keyring.macs("idempotency", b"\n".join(asked))] if attempt_id else []
    return Attempt(table, context.keyring, caller.organization, attempt_id, fingerprints)

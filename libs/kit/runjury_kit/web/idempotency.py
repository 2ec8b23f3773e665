"""`Idempotency-Key`: a creating call that is sent again gets its first reply, and creates nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated

from fastapi import Depends, Header, Request
from sqlalchemy import Column, Connection, Table, Text, insert, select

from runjury_base.ids import digest
from runjury_base.problems import invalid_field
from runjury_contracts.access.callers import Caller
from runjury_kit.database.columns import Moment, Name, now
from runjury_kit.database.statements import lock
from runjury_kit.keyring import Keyring
from runjury_kit.schema import Schema
from runjury_kit.transport import Document
from runjury_kit.web.audit import note_replay

REPLY_RETENTION = timedelta(days=1)


def replies_table(schema: Schema) -> Table:
    table = schema.table(
        "replies",
        Column("id", Name, primary_key=True),
        Column("fingerprint", Text, nullable=False),
        Column("evaluation_id", Name, index=True),
        Column("created_at", Moment, nullable=False),
        # Sealed, because the reply to making a key holds that key.
        Column("reply", Text, nullable=False),
    )
    schema.expire(table.c.created_at, REPLY_RETENTION)
    return table


@dataclass(frozen=True)
class Attempt:
    table: Table
    keyring: Keyring
    organization: str
    id: str | None
    """None when the caller sent no key."""
    fingerprint: str

    def earlier_reply(self, connection: Connection, shape: type[Document]) -> Document | None:
        row = self.id and connection.execute(select(self.table).where(self.table.c.id == self.id)).first()
        if not row:
            return None
        if row.fingerprint != self.fingerprint:
            raise invalid_field("Idempotency-Key", "was already used for a different request")
        note_replay()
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
                fingerprint=self.fingerprint,
                evaluation_id=evaluation(reply),
                created_at=now(),
                reply=self.keyring.seal(reply.model_dump_json()),
            )
        )
        return reply


async def _attempt(
    request: Request, idempotency_key: Annotated[str | None, Header(min_length=1, max_length=255)] = None
) -> Attempt:
    caller: Caller = request.state.caller
    schema: Schema = request.app.state.schema
    keyring: Keyring = request.app.state.context.keyring
    table = schema.metadata.tables[f"{schema.service}_replies"]
    if idempotency_key is None:
        return Attempt(table, keyring, caller.organization, None, "")
    asked = b"\n".join([request.scope["raw_path"], request.scope["query_string"], await request.body()])
    attempt_id = digest(caller.organization, caller.actor, idempotency_key)
    return Attempt(table, keyring, caller.organization, attempt_id, keyring.mac("idempotency", asked).hex())


Idempotent = Annotated[Attempt, Depends(_attempt)]

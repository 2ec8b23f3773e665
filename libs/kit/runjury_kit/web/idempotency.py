"""Reads `Idempotency-Key`."""

from typing import Annotated

from fastapi import Depends, Header, Request

from runjury_base.ids import digest
from runjury_contracts.access.callers import Caller
from runjury_kit.idempotency import REPLY_RETENTION as REPLY_RETENTION  # SHIM
from runjury_kit.idempotency import Attempt as Attempt  # SHIM
from runjury_kit.idempotency import replies_table as replies_table  # SHIM
from runjury_kit.keyring import Keyring
from runjury_kit.database.schema import Schema
from runjury_kit.web.audit import note_replay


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
    return Attempt(
        table, keyring, caller.organization, attempt_id, keyring.mac("idempotency", asked).hex(), note_replay
    )


Idempotent = Annotated[Attempt, Depends(_attempt)]

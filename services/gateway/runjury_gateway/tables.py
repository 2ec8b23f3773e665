"""The gateway keeps its outbox, and no text."""

from datetime import timedelta

from sqlalchemy import Column

from runjury_kit.database.columns import Moment, Name
from runjury_kit.schema import Schema

schema = Schema("gateway")

refusals = schema.table(
    "refusals", Column("digest", Name, primary_key=True), Column("created_at", Moment, nullable=False)
)
schema.expire(refusals.c.created_at, timedelta(days=90))

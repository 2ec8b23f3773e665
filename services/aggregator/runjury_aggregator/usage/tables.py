"""The tables of usage. They name no run, thread or user, so no deletion or erasure touches them."""

from datetime import timedelta

from sqlalchemy import BigInteger, Boolean, Column, Date, Float, Index, PrimaryKeyConstraint

from runjury_contracts.billing.usage import Spent
from runjury_kit.database.columns import Moment, Name
from runjury_kit.schema import DEAD_LETTER_RETENTION, TOPIC_RETENTION, Schema


class UsageTables:
    def __init__(self, schema: Schema) -> None:
        self.days = schema.table(
            "usage",
            Column("key", Name),
            Column("day", Date),
            Column("agent", Name),
            Column("draft", Boolean),
            *(Column(name, Float if name == "cost" else BigInteger, nullable=False) for name in Spent.model_fields),
            PrimaryKeyConstraint("organization", "key", "day", "agent", "draft"),
            Index(None, "organization", "day"),
        )
        # What was counted, for as long as it can be delivered again.
        self.billed = schema.table(
            "billed", Column("id", Name, primary_key=True), Column("created_at", Moment, nullable=False)
        )
        schema.expire(self.billed.c.created_at, TOPIC_RETENTION + DEAD_LETTER_RETENTION + timedelta(days=1))

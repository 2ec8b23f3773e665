from sqlalchemy import Boolean, Column, Index, Integer, Text

from runjury_contracts.runs.schedules import Tick
from runjury_kit.database.columns import Document, Moment, Name
from runjury_kit.database.schema import sparse_index
from runjury_orchestrator.tables import schema

schedules = schema.table(
    "schedules",
    Column("id", Name, primary_key=True),
    Column("evaluation_id", Name, nullable=False, index=True),
    Column("cron", Text, nullable=False),
    Column("time_zone", Text, nullable=False),
    Column("agents", Document(list[str])),
    Column("key", Name, nullable=False),
    Column("paused", Boolean, nullable=False),
    # Null while paused.
    Column("due_at", Moment),
    # Until then, other replicas leave the tick to the one that is preparing it.
    Column("held_until", Moment),
    # Each tick and each edit raises it, which voids any tick that was prepared before.
    Column("revision", Integer, nullable=False),
    Column("last_tick", Document(Tick)),
    Column("created_at", Moment, nullable=False),
    Index(None, "organization", "id"),
    sparse_index("due_at", "due_at"),
)

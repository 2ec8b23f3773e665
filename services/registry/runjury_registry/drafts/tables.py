"""The table that traces scenarios back to the threads that they were saved from."""

from sqlalchemy import Column

from runjury_contracts.evaluations.evaluations import SavedFrom
from runjury_kit.database.columns import Document, Name
from runjury_registry.tables import schema

# A row for each conversation that a scenario came from, and for each wording that its messages have had.
saved_scenarios = schema.table(
    "saved_scenarios",
    Column("id", Name, primary_key=True),
    Column("evaluation_id", Name, nullable=False, index=True),
    Column("scenario", Name, nullable=False),
    Column("messages_digest", Name, nullable=False),
    Column("saved_from", Document(SavedFrom), nullable=False),
    Column("thread_digest", Name, nullable=False, index=True),
    Column("user_digest", Name, index=True),
)

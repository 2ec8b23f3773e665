from sqlalchemy import Column, Integer, Text

from runjury_aggregator.tables import schema
from runjury_kit.database.columns import Moment, Name

histories = schema.table(
    "histories",
    # A digest of the organization, the agent and the check's name.
    Column("id", Name, primary_key=True),
    Column("recent", Text, nullable=False),
    Column("announced_at", Moment),
    Column("first_version", Integer, nullable=False, server_default="1"),
    Column("highest_version", Integer, nullable=False, server_default="0"),
)

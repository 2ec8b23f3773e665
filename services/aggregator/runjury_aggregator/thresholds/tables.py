from sqlalchemy import Column, Text

from runjury_aggregator.tables import schema
from runjury_kit.database.columns import Moment, Name

histories = schema.table(
    "histories",
    # A digest of the organization, the agent with its first version, and the check's name.
    Column("id", Name, primary_key=True),
    Column("recent", Text, nullable=False),
    Column("announced_at", Moment),
)

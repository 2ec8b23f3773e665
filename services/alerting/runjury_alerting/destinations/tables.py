from sqlalchemy import Column, PrimaryKeyConstraint, Text

from runjury_alerting.tables import schema
from runjury_kit.database.columns import Document

destinations = schema.table(
    "destinations",
    Column("emails", Document(list[str]), nullable=False),
    Column("slack_webhook", Text, info={"sealed": True}),
    Column("disabled_kinds", Document(list[str]), nullable=False),
    PrimaryKeyConstraint("organization"),
)

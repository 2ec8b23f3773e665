from sqlalchemy import Column, PrimaryKeyConstraint

from runjury_contracts.access.callers import Capability, OrganizationSettings
from runjury_kit.database.columns import Document, Moment, Name
from runjury_registry.tables import schema

organizations = schema.table(
    "organizations",
    Column("settings", Document(OrganizationSettings), nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("parent", Name, index=True),
    # Null is every capability.
    Column("ceiling", Document(list[Capability])),
    Column("topics_made_at", Moment),
    PrimaryKeyConstraint("organization"),
)

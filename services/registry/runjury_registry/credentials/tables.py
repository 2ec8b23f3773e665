"""The table of secret headers."""

from sqlalchemy import Column, Text

from runjury_kit.database.columns import Name
from runjury_registry.tables import schema

# The secret headers of tools and `http` checks. They belong to an address, in every version of their owner.
credentials = schema.table(
    "credentials",
    Column("owner", Name, primary_key=True),
    Column("url_digest", Name, primary_key=True),
    Column("evaluation_id", Name, index=True),
    Column("sealed_headers", Text, nullable=False),
)

from sqlalchemy import Column, PrimaryKeyConstraint, Text

from runjury_contracts.access.openid import Provider
from runjury_kit.database.columns import Document
from runjury_registry.tables import schema

identity_providers = schema.table(
    "identity_providers",
    Column("provider", Document(Provider), nullable=False),
    Column("sealed_secret", Text),
    PrimaryKeyConstraint("organization"),
)

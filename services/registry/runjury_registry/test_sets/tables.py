"""The table of cases."""

from sqlalchemy import Column

from runjury_contracts.evaluations.test_sets import Case
from runjury_kit.database.columns import Name
from runjury_registry.credentials.columns import SealedDocument
from runjury_registry.tables import schema

# Each is named by its content, so that a version shares with the one before it every case that did not change.
cases = schema.table(
    "cases",
    Column("evaluation_id", Name, primary_key=True),
    Column("id", Name, primary_key=True),
    Column("named_model", Name),
    Column("content", SealedDocument(Case), nullable=False),
)

from sqlalchemy import Column, Index, Text

from runjury_contracts.agents.models import ModelView
from runjury_kit.database.columns import Name
from runjury_registry.tables import SealedDocument, schema

models = schema.table(
    "models",
    Column("id", Name, primary_key=True),
    Column("identifier", Name, nullable=False),
    Column("content", SealedDocument(ModelView), nullable=False, info={"sealed": "addresses"}),
    Column("sealed_api_key", Text),
    Column("sealed_headers", Text),
    Index(None, "organization", "identifier", unique=True),
)

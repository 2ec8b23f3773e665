from sqlalchemy import Column

from runjury_kit.database.columns import Document, Name
from runjury_registry.tables import schema

# Digests of what the last suite put into a model, an agent or an evaluation. Anything else there came another way.
applied_parts = schema.table(
    "applied_parts",
    Column("owner", Name, primary_key=True),
    Column("evaluation_id", Name, index=True),
    Column("contents", Document(dict[str, str]), nullable=False, info={"sealed": True}),
)

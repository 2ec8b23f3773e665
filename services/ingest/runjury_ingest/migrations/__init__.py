"""The ingest's Alembic history. A file's name starts with its revision."""

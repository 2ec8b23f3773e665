"""The alerting's Alembic history. A file's name starts with its revision."""

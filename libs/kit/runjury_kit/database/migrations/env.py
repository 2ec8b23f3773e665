"""Alembic's entry point, shared by every service. The caller owns the transaction."""

from alembic import context

context.configure(**context.config.attributes)
context.run_migrations()

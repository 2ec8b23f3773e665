"""PostgreSQL orders users' ids by their bytes, as SQLite does, so that those that begin alike lie together."""

from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":
        # It builds the users' index again, and leaves the rows as they are.
        op.execute('ALTER TABLE aggregator_stored_turns ALTER COLUMN user_id TYPE text COLLATE "C"')

"""What finds a thread's, a user's and expired rows, and what tells a draft's."""

from datetime import UTC, datetime

from alembic import op
from sqlalchemy import Boolean, Column, column, false, func, literal, select, table, update

from runjury_base.ids import digest
from runjury_kit.migrations.first import MOMENT, create_index

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for name in ("turns", "judgements"):
        op.add_column(f"aggregator_{name}", Column("draft", Boolean, nullable=False, server_default=false()))
    for name in ("turns", "outcomes", "judgements", "examples"):
        op.add_column(f"aggregator_{name}", Column("happened_at", MOMENT))
    _date_stored_rows()
    for name in ("aggregator_outcomes", "aggregator_judgements", "aggregator_turns"):
        _shorten_users(name)
    for name in ("aggregator_outcomes", "aggregator_judgements"):
        create_index(name, "organization", "thread")
        create_index(name, "organization", "user_id", filled="user_id")
        create_index(name, "organization", "happened_at")
    create_index("aggregator_turns", "organization", "user_id", "time", "id", filled="user_id")


def _date_stored_rows() -> None:
    """Turns need none: they expire by their `time`, and a row with no date is from before every erasure."""
    turns, today = table("aggregator_turns", column("id"), column("time")), literal(datetime.now(UTC), MOMENT)
    for name in ("aggregator_outcomes", "aggregator_judgements"):
        rows = table(name, column("turn_id"), column("happened_at"))
        of_turn = select(turns.c.time).where(turns.c.id == rows.c.turn_id).scalar_subquery()
        op.execute(update(rows).values(happened_at=func.coalesce(of_turn, today)))
    op.execute(update(table("aggregator_examples", column("happened_at"))).values(happened_at=today))


def _shorten_users(name: str) -> None:
    rows = table(name, column("user_id"))
    for user in op.get_bind().scalars(select(rows.c.user_id).where(func.length(rows.c.user_id) > 500).distinct()).all():
        op.execute(update(rows).where(rows.c.user_id == user).values(user_id=digest(user)))

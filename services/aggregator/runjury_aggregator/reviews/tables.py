from sqlalchemy import Boolean, Column, Index, Integer, Text

from runjury_aggregator.tables import schema
from runjury_contracts.live.checks import LiveCheck
from runjury_kit.database.columns import Document, Moment, Name

reviews = schema.table(
    "reviews",
    Column("id", Name, primary_key=True),
    Column("agent", Name, nullable=False),
    Column("name", Name, nullable=False),
    Column("definition", Document(LiveCheck), nullable=False),
    Column("since", Moment, nullable=False),
    Column("until", Moment, nullable=False),
    Column("agent_versions", Document(list[int]), nullable=False),
    # The judge's verdicts on all that could have been drawn.
    Column("passed", Integer, nullable=False),
    Column("failed", Integer, nullable=False),
    Column("left_out", Integer, nullable=False),
    Column("drawn", Integer, nullable=False),
    Index(None, "organization", "agent", "id"),
)

# A draw names no turn, thread, user or time, and outlives its turn: dropping it would bias the sample.
draws = schema.table(
    "draws",
    Column("review", Name, primary_key=True),
    Column("position", Integer, primary_key=True),
    # A hash, which finds the turn through `judgements` for as long as that is stored.
    Column("outcome", Name, nullable=False),
    Column("judge_passed", Boolean, nullable=False),
    Column("mark", Text),
)

"""The aggregator's tables."""

from datetime import timedelta

from sqlalchemy import BigInteger, Boolean, Column, Float, Index, Integer, PrimaryKeyConstraint, Text, exists, false
from sqlalchemy.schema import SchemaItem

from runjury_aggregator.domain.exports import Export
from runjury_aggregator.usage.tables import UsageTables
from runjury_contracts.live.rates import WINDOWS
from runjury_contracts.turns.outcomes import Outcome
from runjury_kit.database.columns import Document, Moment, Name, Serial
from runjury_kit.jobs.queue import JobTable
from runjury_kit.schema import Schema, sparse_index, subject_columns

schema = Schema("aggregator")
jobs = JobTable(schema, Export)
usage = UsageTables(schema)


def _erasable() -> list[SchemaItem]:
    """For what belongs to a turn. It is found without that turn, which may never arrive."""
    by_user = sparse_index("user_id", "organization", "user_id")
    indexes = Index(None, "organization", "thread"), by_user, Index(None, "organization", "happened_at")
    return [*subject_columns(), Column("happened_at", Moment), *indexes]


turns = schema.table(
    "turns",
    Column("id", Name, primary_key=True),
    Column("time", Moment, nullable=False),
    Column("origin", Text, nullable=False),
    Column("agent", Name, nullable=False),
    Column("agent_version", Integer, nullable=False),
    Column("key", Name, nullable=False),
    Column("traffic", Boolean, nullable=False),
    Column("pending", Boolean, nullable=False),
    # The bytes in `content`, so that a page can be cut before any of it is read.
    Column("size", Integer, nullable=False),
    *subject_columns(),
    Column("draft", Boolean, nullable=False, server_default=false()),
    Column("happened_at", Moment),
    # `blocked` or `erred`. Null for most.
    Column("ending", Text),
    Column("blocked_at", Text),
    Column("content", Text, nullable=False),
    Index(None, "organization", "time", "id", "origin"),
    Index(None, "organization", "agent", "time", "id", "origin"),
    Index(None, "organization", "thread", "time", "id"),
    sparse_index("ending", "organization", "ending", "time", "id"),
    sparse_index("user_id", "organization", "user_id", "time", "id"),
)
schema.spare(turns)

# There is no foreign key: an outcome may arrive before its turn.
outcomes = schema.table(
    "outcomes",
    Column("turn_id", Name, primary_key=True),
    Column("id", Name, primary_key=True),
    *_erasable(),
    # What turns are found by. `status` has `undecided` for `invalid`, and the last three are the turn's.
    Column("name", Name),
    Column("status", Text),
    Column("time", Moment),
    Column("agent", Name),
    Column("origin", Text),
    Column("content", Document(Outcome), nullable=False),
    # One index for every combination of filters: it is written at its end, and searched without reading a row.
    Index("aggregator_outcomes_as_listed", "organization", "time", "turn_id", "name", "status", "agent", "origin"),
)

# The turns of real traffic that have a failed outcome.
failures = schema.table(
    "failures",
    Column("turn_id", Name, primary_key=True),
    Column("agent", Name, nullable=False),
    Column("time", Moment, nullable=False),
    Index(None, "organization", "agent", "time", "turn_id"),
)

# The outcomes that can be labelled, by their own id. Those of rules, which are most, are spared this second write.
judgements = schema.table(
    "judgements",
    Column("id", Name, primary_key=True),
    # Null for a whole scenario's.
    Column("turn_id", Name),
    # Which step of which run, for a run's own checks.
    Column("step", Name),
    Column("agent", Name, nullable=False),
    Column("name", Name, nullable=False),
    Column("kind", Name, nullable=False),
    Column("judge_model", Name),
    Column("judge_name", Text),
    Column("status", Text, nullable=False),
    Column("score", Float),
    Column("draft", Boolean, nullable=False, server_default=false()),
    *_erasable(),
    # A person's label is part of the row, so that it cannot outlive the outcome.
    Column("correct", Boolean),
    Column("labelled_by", Name),
    Column("labelled_at", Moment),
    sparse_index("step", "step"),
    sparse_index("labelled_at", "organization", "labelled_at", "id"),
)

# Joined to `judgements` only on reading: a turn and its outcomes may be stored at one moment by two replicas.
examples = schema.table(
    "examples",
    Column("step", Name, primary_key=True),
    Column("should_pass", Boolean, nullable=False),
    *subject_columns(),
    Column("happened_at", Moment),
    Index(None, "organization"),
)

# What retention leaves of labelled judgements. It names no turn, thread, user or time, and goes with its run.
past_labels = schema.table(
    "past_labels",
    Column("id", Serial, primary_key=True),
    Column("run_id", Name),
    Column("evaluation_id", Name),
    Column("agent", Name, nullable=False),
    Column("draft", Boolean, nullable=False),
    Column("name", Name, nullable=False),
    Column("kind", Name, nullable=False),
    Column("judge_model", Name),
    Column("judge_name", Text),
    Column("should_pass", Boolean, nullable=False),
    Column("status", Text, nullable=False),
    Column("score", Float),
    Index(None, "organization"),
)

for _time in (turns.c.time, outcomes.c.happened_at, failures.c.time):
    schema.retain(_time)
# Labelled judgements and examples are deleted by the service's own handler, which first keeps their counts.
_of_example = exists().where(examples.c.step == judgements.c.step)
schema.retain(judgements.c.happened_at, judgements.c.labelled_at.is_(None), ~_of_example)


def _bucket() -> list[SchemaItem]:
    return [Column("agent", Name), Column("width", Integer), Column("start", Moment)]


def _tally() -> list[SchemaItem]:
    counts = [Column(name, BigInteger, nullable=False) for name in ("passed", "failed", "undecided", "scored")]
    return [*counts, Column("score_sum", Float, nullable=False)]


# Windows have buckets of their own, so that reading one costs the same however many versions and releases there are.
check_counts = schema.table(
    "check_counts",
    *_bucket(),
    Column("name", Name),
    *_tally(),
    PrimaryKeyConstraint("organization", "agent", "width", "start", "name"),
)

turn_counts = schema.table(
    "turn_counts",
    *_bucket(),
    Column("turns", BigInteger, nullable=False),
    PrimaryKeyConstraint("organization", "width", "start", "agent"),
)

for _counts in (check_counts, turn_counts):
    schema.expire(_counts.c.start, max(WINDOWS.values()) + timedelta(days=1))

# By the hour and the day, for good.
trends = schema.table(
    "trends",
    *_bucket(),
    Column("name", Name),
    Column("agent_version", Integer),
    # Empty for none: a key cannot be null.
    Column("release", Name),
    *_tally(),
    PrimaryKeyConstraint("organization", "agent", "width", "start", "name", "agent_version", "release"),
)

histories = schema.table(
    "histories",
    # A digest of the organization, the agent and the check's name.
    Column("id", Name, primary_key=True),
    Column("recent", Text, nullable=False),
    Column("announced_at", Moment),
)

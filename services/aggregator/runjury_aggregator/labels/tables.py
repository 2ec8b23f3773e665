from sqlalchemy import Boolean, Column, Float, Index, Integer, Text, exists, false

from runjury_aggregator.tables import erasable_columns, schema
from runjury_kit.database.columns import Moment, Name, Serial
from runjury_kit.database.schema import sparse_index, subject_columns

# The outcomes that can be labelled, by their own id. Those of rules, which are most, are spared this second write.
judgements = schema.table(
    "judgements",
    Column("id", Name, primary_key=True),
    # Null for a whole scenario's.
    Column("turn_id", Name),
    # Which step of which run, for a run's own checks.
    Column("step", Name),
    Column("agent", Name, nullable=False),
    Column("agent_version", Integer, nullable=False, server_default="1"),
    Column("name", Name, nullable=False),
    Column("kind", Name, nullable=False),
    Column("judge_model", Name),
    Column("judge_name", Text),
    Column("status", Text, nullable=False),
    Column("score", Float),
    Column("draft", Boolean, nullable=False, server_default=false()),
    # For a check without a name: the start of its rule, and a digest of that.
    Column("rule", Text),
    Column("rule_id", Name),
    *erasable_columns(),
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
    Column("agent_version", Integer, nullable=False, server_default="1"),
    Column("draft", Boolean, nullable=False),
    Column("name", Name, nullable=False),
    Column("kind", Name, nullable=False),
    Column("judge_model", Name),
    Column("judge_name", Text),
    Column("should_pass", Boolean, nullable=False),
    Column("status", Text, nullable=False),
    Column("score", Float),
    Column("rule_id", Name),
    Index(None, "organization"),
)

# Labelled judgements and examples are deleted by the service's own handler, which first keeps their counts.
_of_example = exists().where(examples.c.step == judgements.c.step)
schema.retain(judgements.c.happened_at, judgements.c.labelled_at.is_(None), ~_of_example)

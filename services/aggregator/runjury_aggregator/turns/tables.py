from sqlalchemy import ARRAY, BigInteger, Boolean, Column, Index, Integer, LargeBinary, PrimaryKeyConstraint, Text

from runjury_aggregator.tables import erasable_columns, schema
from runjury_contracts.turns.outcomes import Outcome
from runjury_erasure.schema import TOMBSTONE_RETENTION
from runjury_kit.database.columns import Document, Moment, Name
from runjury_kit.database.schema import sparse_index, subject_columns

# Each distinct list of the rules that a turn passed. It holds no conversation, and outlives the turns that name it.
passed_rules = schema.table(
    "passed_rules",
    Column("id", Integer, primary_key=True),
    Column("digest", Name, nullable=False),
    Column("rules", Text, nullable=False),
    Index(None, "organization", "digest", unique=True),
)

# The lists in which a check's name occurs.
passed_names = schema.table(
    "passed_names",
    Column("name", Name),
    Column("passed", Integer),
    PrimaryKeyConstraint("organization", "name", "passed"),
)

turns = schema.table(
    "stored_turns",
    Column("id", Name, primary_key=True),
    Column("time", Moment, nullable=False),
    Column("happened_at", Moment),
    # Set if this row, and none of `billed`, says that the turn is on the bill.
    Column("billed_at", Moment),
    Column("agent_version", Integer, nullable=False),
    Column("thread_hash", Integer, nullable=False),
    # The bytes in `content` once it is decompressed, so that a page can be cut before it is read.
    Column("size", Integer, nullable=False),
    # The id of its `passed_rules`, if it has any, and their scores by their index in that list, if they have any.
    Column("passed", Integer),
    Column("scores", Document(dict[int, float])),
    Column("pending", Boolean, nullable=False),
    Column("draft", Boolean, nullable=False),
    Column("origin", Text, nullable=False),
    Column("agent", Name, nullable=False),
    Column("key", Name, nullable=False),
    *subject_columns(orders_users=True),
    # `blocked` or `erred`. Null for most.
    Column("ending", Text),
    Column("blocked_at", Text),
    # What a rollout's verdict selects by. `content` has them too.
    Column("release", Text),
    Column("rollout", Name),
    # The rest of the turn. See `rows.py`.
    Column("content", LargeBinary, nullable=False),
    # Stands for the id of the publisher's trace, if the turn has one.
    Column("trace_hash", BigInteger),
    # The keys of the words of its message and its answer. See `search`.
    Column("common_words", BigInteger),
    Column("words", Text().with_variant(ARRAY(Integer), "postgresql"), info={"given_as_text": True}),
    # The last two columns let a rare check or origin be found without reading a row.
    Index(None, "organization", "time", "id", "passed", "origin"),
    Index(None, "organization", "agent", "time", "id", "passed", "origin"),
    Index(None, "thread_hash", "time"),
    sparse_index("rollout", "rollout", "time"),
    sparse_index("ending", "organization", "ending", "time", "id"),
    sparse_index("user_id", "organization", "user_id", "time", "id"),
    sparse_index("trace_hash", "trace_hash"),
)
schema.spare(turns)

# The outcomes that are not in their turn's `passed_rules`.
# There is no foreign key: an outcome may arrive before its turn.
outcomes = schema.table(
    "whole_outcomes",
    Column("turn_id", Name, primary_key=True),
    Column("id", Name, primary_key=True),
    *erasable_columns(),
    # What turns are found by. `status` has `undecided` for `invalid`, and the last three are the turn's.
    Column("name", Name),
    Column("status", Text),
    Column("time", Moment),
    Column("agent", Name),
    Column("origin", Text),
    # With `time` and `agent`, where it was counted. A correction of its turn takes it out again.
    Column("agent_version", Integer),
    Column("release", Text),
    Column("draft", Boolean),
    Column("outcome", Document(Outcome), nullable=False),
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

# The highest revision that any event has told of, for the turns that were corrected.
revisions = schema.table(
    "revisions",
    Column("turn_id", Name, primary_key=True),
    Column("revision", Integer, nullable=False),
    Column("created_at", Moment, nullable=False),
)
schema.expire(revisions.c.created_at, TOMBSTONE_RETENTION)

schema.retain(turns.c.time)
schema.retain(outcomes.c.happened_at)
schema.retain(failures.c.time)

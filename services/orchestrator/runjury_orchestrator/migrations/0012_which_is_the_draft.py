"""Whether a run measured a draft of its evaluation or of its agent. Earlier runs have that in their snapshots."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

_NAMES = ("evaluation_draft", "agent_draft")
_DRAFT_RUNS = sa.text("SELECT run_id FROM orchestrator_runs WHERE draft")
_SNAPSHOT = sa.text("SELECT content, terms FROM orchestrator_casts WHERE run_id = :run")
_MARK = sa.text("UPDATE orchestrator_runs SET evaluation_draft = :evaluation, agent_draft = :agent WHERE run_id = :run")


def upgrade() -> None:
    for name in _NAMES:
        op.add_column("orchestrator_runs", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
    connection = op.get_bind()
    for run in connection.scalars(_DRAFT_RUNS).all():
        for content, terms in connection.execute(_SNAPSHOT, {"run": run}).all():
            evaluation = json.loads(terms or "{}").get("draft_version") is not None
            agent = json.loads(content)["agent"].get("draft", False)
            connection.execute(_MARK, {"run": run, "evaluation": evaluation, "agent": agent})

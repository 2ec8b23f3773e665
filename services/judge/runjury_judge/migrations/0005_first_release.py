"""The judge service's tables as the first release made them."""

from sqlalchemy import Boolean, Column, Index, Integer, PrimaryKeyConstraint, Text, false

from runjury_erasure.migrations import create_common_tables
from runjury_kit.database.migrations.operations import (
    MOMENT,
    NAME,
    create_jobs,
    create_replies,
    create_table,
    create_table_with_subject,
    partial_index,
)

revision = "0005"
down_revision = None


def upgrade() -> None:
    create_common_tables("judge")
    create_jobs("judge_jobs")
    create_table(
        "judge_rubrics",
        Column("evaluation_id", NAME, nullable=False),
        Column("case_digest", NAME, nullable=False),
        Column("created_at", MOMENT, nullable=False),
        Column("written", Text, nullable=False),
        Column("run_id", NAME),
        Column("draft", Boolean, nullable=False, server_default=false()),
        Column("thread", Text),
        Column("user_id", Text),
        Column("happened_at", MOMENT),
        PrimaryKeyConstraint("organization", "evaluation_id", "case_digest"),
        partial_index("run_id", filled="run_id"),
        partial_index("organization", "happened_at", filled="happened_at"),
    )
    create_replies("judge")
    create_table(
        "judge_analyses",
        Column("id", NAME, primary_key=True),
        Column("run_id", NAME, index=True),
        Column("evaluation_id", NAME, index=True),
        Column("agent", NAME, nullable=False),
        Column("plan", Text, nullable=False),
        Column("status", Text, nullable=False),
        Column("notes", Text, nullable=False),
        Column("judge_usage", Text, nullable=False),
        Column("embedding_usage", Text, nullable=False),
        Column("may_download", Boolean, nullable=False),
        Column("gathered", Boolean, nullable=False),
        Column("failures", Integer, nullable=False),
        Column("examined", Integer, nullable=False),
        Column("unclassified", Integer, nullable=False),
        Column("misses", Integer, nullable=False),
        Column("reason", Text),
        Column("cursor", Text),
        Column("grouped_by", Text),
        Column("embedding_model", Text),
        Column("queued_at", MOMENT, nullable=False),
        Column("finished_at", MOMENT),
        Column("draft", Boolean, nullable=False, server_default=false()),
        Column("run_key", NAME),
        Index(None, "organization", "id"),
    )
    create_jobs("judge_analysis_jobs")
    create_table_with_subject(
        "judge_findings",
        Column("analysis_id", NAME, primary_key=True),
        Column("failure", NAME, primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("taxonomy", Text, nullable=False),
        Column("pattern", Text, nullable=False),
        Column("summary", Text, nullable=False),
        Column("member", Text, nullable=False),
        Column("tool", Text),
        Column("by_rule", Boolean, nullable=False),
        Column("withheld", Boolean, nullable=False),
        Column("question", NAME),
        Column("cluster_order", Integer),
        Column("member_order", Integer),
        Column("happened_at", MOMENT),
        partial_index("question", filled="question"),
        partial_index("analysis_id", "cluster_order", "member_order", filled="cluster_order"),
        partial_index("organization", "happened_at", filled="happened_at"),
    )
    create_table(
        "judge_analyses_due",
        Column("run_id", NAME, primary_key=True),
        Column("created_at", MOMENT, nullable=False, index=True),
    )

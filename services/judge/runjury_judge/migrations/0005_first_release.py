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
    required,
)

revision = "0005"
down_revision = None


def upgrade() -> None:
    create_common_tables("judge")
    create_jobs("judge_jobs")
    create_table(
        "judge_rubrics",
        required("evaluation_id", NAME),
        required("case_digest", NAME),
        required("created_at", MOMENT),
        required("written", Text),
        Column("run_id", NAME),
        required("draft", Boolean, server_default=false()),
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
        required("agent", NAME),
        required("plan", Text),
        required("status", Text),
        required("notes", Text),
        required("judge_usage", Text),
        required("embedding_usage", Text),
        required("may_download", Boolean),
        required("gathered", Boolean),
        required("failures", Integer),
        required("examined", Integer),
        required("unclassified", Integer),
        required("misses", Integer),
        Column("reason", Text),
        Column("cursor", Text),
        Column("grouped_by", Text),
        Column("embedding_model", Text),
        required("queued_at", MOMENT),
        Column("finished_at", MOMENT),
        required("draft", Boolean, server_default=false()),
        Column("run_key", NAME),
        Index(None, "organization", "id"),
    )
    create_jobs("judge_analysis_jobs")
    create_table_with_subject(
        "judge_findings",
        Column("analysis_id", NAME, primary_key=True),
        Column("failure", NAME, primary_key=True),
        Column("position", Integer, primary_key=True),
        required("taxonomy", Text),
        required("pattern", Text),
        required("summary", Text),
        required("member", Text),
        Column("tool", Text),
        required("by_rule", Boolean),
        required("withheld", Boolean),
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
        required("created_at", MOMENT, index=True),
    )

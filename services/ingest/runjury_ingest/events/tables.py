"""The table by which a duplicate is known."""

from datetime import timedelta

from sqlalchemy import Column

from runjury_ingest.rejected.tables import REJECTED_RETENTION
from runjury_ingest.tables import schema
from runjury_kit.database.columns import Moment, Name
from runjury_kit.database.schema import TOPIC_RETENTION

SEEN_RETENTION = TOPIC_RETENTION + REJECTED_RETENTION + timedelta(days=14)
"""A duplicate may wait on its topic, and then among the rejected events, before it is taken."""

seen = schema.table("seen", Column("id", Name, primary_key=True), Column("created_at", Moment, nullable=False))
schema.expire(seen.c.created_at, SEEN_RETENTION)

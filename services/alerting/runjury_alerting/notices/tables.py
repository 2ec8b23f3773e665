from datetime import timedelta

from sqlalchemy import Column, Index, PrimaryKeyConstraint

from runjury_alerting.tables import schema
from runjury_contracts.live.notifications import Delivery, RaisedAlert
from runjury_kit.database.columns import Document, Moment, Name
from runjury_kit.jobs.queue import JobTable

LOG_RETENTION = timedelta(days=90)

jobs = JobTable(schema, Delivery)

# When each recurring matter was last sent to a destination, and last listed as an alert.
told = schema.table(
    "told",
    Column("agent", Name),
    Column("name", Name),
    Column("told_at", Moment),
    Column("listed_at", Moment),
    PrimaryKeyConstraint("organization", "agent", "name"),
)
schema.expire(told.c.listed_at, LOG_RETENTION)

deliveries = schema.table(
    "deliveries",
    Column("id", Name, primary_key=True),
    Column("created_at", Moment, nullable=False),
    Column("content", Document(Delivery), nullable=False),
    Index(None, "organization", "id"),
)
schema.expire(deliveries.c.created_at, LOG_RETENTION)

# A row outlives every copy of the event that it came from, so it also keeps a redelivery from telling anyone twice.
alerts = schema.table(
    "alerts",
    Column("id", Name, primary_key=True),
    Column("created_at", Moment, nullable=False),
    Column("kind", Name, nullable=False),
    Column("agent", Name),
    Column("content", Document(RaisedAlert), nullable=False),
    Index(None, "organization", "created_at", "id"),
)
schema.expire(alerts.c.created_at, LOG_RETENTION)

"""The judge's schema, and the tables that it declares before those of its features."""

from runjury_contracts.events.events import JudgementRequested
from runjury_erasure.schema import ErasableSchema
from runjury_kit.idempotency import replies_table
from runjury_kit.jobs.queue import JobTable

schema = ErasableSchema("judge")
# Erasure goes through the tables in order. A finishing judgement locks its job first, so erasure must too.
jobs = JobTable(schema, JudgementRequested)
replies = replies_table(schema)

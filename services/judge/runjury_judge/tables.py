"""The judge's tables."""

from runjury_contracts.events import JudgementRequested
from runjury_kit.jobs.queue import JobTable
from runjury_kit.schema import Schema

schema = Schema("judge")
jobs = JobTable(schema, JudgementRequested)

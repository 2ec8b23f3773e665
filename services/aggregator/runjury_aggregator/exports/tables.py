"""The queue of exports."""

from runjury_aggregator.exports.domain import Export
from runjury_aggregator.tables import schema
from runjury_kit.jobs.queue import JobTable

jobs = JobTable(schema, Export)

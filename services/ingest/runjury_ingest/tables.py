"""The ingest service's tables."""

from runjury_kit.schema import Schema

schema = Schema("ingest")

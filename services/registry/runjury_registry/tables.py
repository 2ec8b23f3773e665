"""The registry's schema. Each feature adds its own tables to it."""

from runjury_erasure.schema import ErasableSchema
from runjury_kit.idempotency import replies_table

schema = ErasableSchema("registry")
replies = replies_table(schema)

from runjury_erasure.schema import ErasableSchema
from runjury_kit.idempotency import replies_table

schema = ErasableSchema("alerting")
replies = replies_table(schema)

from runjury_erasure.schema import ErasableSchema

schema = ErasableSchema("ingest")

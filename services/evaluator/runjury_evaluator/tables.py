"""The evaluator keeps nothing of its own."""

from runjury_erasure.schema import ErasableSchema

schema = ErasableSchema("evaluator")

"""The evaluator keeps nothing of its own."""

from runjury_kit.schema import Schema

schema = Schema("evaluator")

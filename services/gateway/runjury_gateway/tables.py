"""The gateway keeps nothing but its outbox."""

from runjury_kit.schema import Schema

schema = Schema("gateway")

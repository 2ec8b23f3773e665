"""The consumer with which every service runs, so that none can forget to obey deletions."""

from dataclasses import replace

from sqlalchemy import Connection

from runjury_contracts.events.events import DeletionOrdered, Event
from runjury_erasure.orders import Eraser
from runjury_erasure.schema import ErasableSchema
from runjury_erasure.tombstones import Tombstones
from runjury_kit.bus.consumer import Consumer, Publish
from runjury_kit.database.schema import Schema
from runjury_kit.service import Context, Service


class ErasingConsumer(Consumer):
    """Carries out deletion orders, and keeps no dead letter of an event that a deletion has voided."""

    def __init__(self, schema: Schema, context: Context, service: Service, publish: Publish) -> None:
        assert isinstance(schema, ErasableSchema), f"The {schema.service}'s schema must be an ErasableSchema."
        self._tombstones = Tombstones(schema)
        eraser = Eraser(schema, context, service.handlers.get(DeletionOrdered))
        handlers = dict(service.handlers)
        handlers[DeletionOrdered] = eraser.obey
        super().__init__(schema, context, replace(service, handlers=handlers), publish)

    def may_keep(self, connection: Connection, event: Event) -> bool:
        return bool(self._tombstones.alive(connection, [event]))

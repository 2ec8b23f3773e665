"""What a process has learned of the models that it calls."""

from collections import OrderedDict
from typing import Any

from runjury_contracts.agents.models import Connection

MOST_FACTS = 4096
ModelKey = tuple[str | int, ...]


def model_key(connection: Connection, model: str, *more: str | int) -> ModelKey:
    return connection.id, connection.url, connection.protocol, model, *more


class ModelMemory:
    """A fact under each `model_key`, such as a form of request that it accepts. When full, it forgets the oldest."""

    def __init__(self) -> None:
        self._facts: OrderedDict[ModelKey, Any] = OrderedDict()

    def get(self, key: ModelKey, default: Any) -> Any:
        return self._facts.get(key, default)

    def keep(self, key: ModelKey, fact: object) -> None:
        self._facts[key] = fact
        self._facts.move_to_end(key)
        if len(self._facts) > MOST_FACTS:
            self._facts.popitem(last=False)

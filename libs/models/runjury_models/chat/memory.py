"""What a process has learned of the models that it calls."""

from collections import OrderedDict
from typing import Generic, TypeVar

from runjury_base.ids import digest
from runjury_contracts.agents.models import Connection

Fact = TypeVar("Fact")

MOST_LESSONS = 4096


def model_key(connection: Connection, model: str, *more: str | int) -> str:
    return digest(connection.id, connection.url, model, *more)


class ModelMemory(Generic[Fact]):
    """One fact for each model, such as a form of request that it accepts. When full, it forgets the oldest."""

    def __init__(self) -> None:
        self._facts: OrderedDict[str, Fact] = OrderedDict()

    def get(self, key: str, default: Fact) -> Fact:
        return self._facts.get(key, default)

    def keep(self, key: str, fact: Fact) -> None:
        self._facts[key] = fact
        self._facts.move_to_end(key)
        if len(self._facts) > MOST_LESSONS:
            self._facts.popitem(last=False)

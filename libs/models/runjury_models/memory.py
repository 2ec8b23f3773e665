"""What a process has learned of the models that it calls."""

from collections import OrderedDict
from typing import Generic, TypeVar

from runjury_base.ids import digest
from runjury_contracts.agents.models import Connection

Lesson = TypeVar("Lesson")

MOST_LESSONS = 4096


def model_key(connection: Connection, model: str, *more: str | int) -> str:
    return digest(connection.id, connection.url, model, *more)


class Memory(Generic[Lesson]):
    """When it is full, it forgets what was last of use the longest ago."""

    def __init__(self) -> None:
        self._lessons: OrderedDict[str, Lesson] = OrderedDict()

    def get(self, key: str, default: Lesson) -> Lesson:
        return self._lessons.get(key, default)

    def keep(self, key: str, lesson: Lesson) -> None:
        self._lessons[key] = lesson
        self._lessons.move_to_end(key)
        if len(self._lessons) > MOST_LESSONS:
            self._lessons.popitem(last=False)

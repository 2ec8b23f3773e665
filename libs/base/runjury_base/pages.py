"""One page of a list."""

from typing import Generic, TypeVar

from runjury_base.documents import Record

Item = TypeVar("Item")


class Page(Record, Generic[Item]):
    items: list[Item]
    next: str | None = None
    """Pass it as `cursor` for the following page. Null on the last."""

"""A patch of aiokafka's private classes, for topics to which others publish.

Brokers accept a header whose name is not UTF-8. aiokafka then raises inside its fetcher, before any hook of its own or
of FastStream's, and can never read past that record. pyproject.toml bounds aiokafka's version for this module's sake,
and tests/libs/kit/test_header_names.py fails once the patch is no longer needed.
"""

from collections import deque
from typing import Any

from aiokafka.consumer import fetcher
from aiokafka.record.default_records import _DefaultRecordBatchPy
from aiokafka.record.memory_records import MemoryRecords, _MemoryRecordsPy


def tolerate_any_header_name() -> None:
    """Have every consumer in this process replace what it cannot decode in a header's name."""
    fetcher.MemoryRecords = _records


def _records(fetched: bytes) -> Any:
    trial = MemoryRecords(fetched)
    try:
        while trial.has_next():
            deque(trial.next_batch(), maxlen=0)
    except UnicodeDecodeError:
        return _TolerantRecords(fetched)
    return MemoryRecords(fetched)


class _TolerantBytes(bytearray):
    def __getitem__(self, at: Any) -> Any:
        part = super().__getitem__(at)
        return _TolerantBytes(part) if isinstance(at, slice) else part

    def decode(self, encoding: str = "utf-8", errors: str = "replace") -> str:
        return super().decode(encoding, errors)


class _TolerantBatch(_DefaultRecordBatchPy):  # type: ignore[misc]
    _buffer: bytearray

    def __iter__(self) -> Any:
        super().__iter__()
        self._buffer = _TolerantBytes(self._buffer)
        return self


class _TolerantRecords(_MemoryRecordsPy):  # type: ignore[misc]
    def next_batch(self) -> _TolerantBatch:
        batch = self._next_slice
        self._cache_next()
        return _TolerantBatch(batch)

"""Brokers accept a header whose name is not UTF-8, and aiokafka then cannot read past it in its partition."""

from collections import deque
from typing import Any

from aiokafka.consumer import fetcher
from aiokafka.record.default_records import _DefaultRecordBatchPy
from aiokafka.record.memory_records import MemoryRecords, _MemoryRecordsPy


def tolerate_any_header_name() -> None:
    """For every consumer in this process: the library has no option or hook for it."""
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

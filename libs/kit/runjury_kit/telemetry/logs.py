"""Logs on standard error, as JSON or as text. They hold nothing that anybody said.

Our own messages name ids and causes. An exception's message, or a library's, may quote the data that it choked on,
so an exception is logged as its type and frames, and a library's message as its first line.
"""

import json
import logging
import traceback
from datetime import UTC, datetime

from opentelemetry import trace

from runjury_kit.settings import Settings

REPEAT_SECONDS = 10


def log_to_stderr(settings: Settings, service: str | None = None) -> None:
    """`service` is the one that this process runs, unless it runs all."""
    handler = logging.StreamHandler()
    level = logging.getLevelNamesMapping()[settings.log_level.upper()]
    handler.setFormatter(
        _LineFormatter(service, as_json=(settings.log_format or ("json" if service else "text")) == "json")
    )
    handler.addFilter(_RepeatFilter())
    logging.basicConfig(level=max(level, logging.WARNING), handlers=[handler])
    logging.getLogger("runjury_kit").setLevel(level)
    logging.captureWarnings(True)


class _RepeatFilter(logging.Filter):
    """Lets a line through once in a period. An outage would otherwise write it for every request and every retry."""

    def __init__(self) -> None:
        super().__init__()
        self._period = 0.0
        self._seen: set[object] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        if (period := record.created // REPEAT_SECONDS) != self._period:
            self._period = period
            self._seen = set()
        line = record.getMessage(), record.exc_info and record.exc_info[0]
        is_new = line not in self._seen
        self._seen.add(line)
        return is_new


class _LineFormatter(logging.Formatter):
    def __init__(self, service: str | None, *, as_json: bool) -> None:
        super().__init__()
        self._service = service
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        message = record.getMessage()
        if not record.name.startswith("runjury"):
            message = message.partition("\n")[0]
        stack = _without_messages(record.exc_info[1]) if record.exc_info and record.exc_info[1] else None
        if not self._as_json:
            return f"{self.formatTime(record)} {record.levelname} {record.name} {message}\n{stack or ''}".rstrip()
        span = trace.get_current_span().get_span_context()
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "service": self._service,
            "logger": record.name,
            "message": message,
            "trace_id": trace.format_trace_id(span.trace_id) if span.is_valid else None,
            "exception": stack,
        }
        return json.dumps({name: value for name, value in fields.items() if value is not None})


def _without_messages(error: BaseException, depth: int = 8) -> str:
    """The error, then its cause, or the members of a group."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    behind = error.exceptions if isinstance(error, BaseExceptionGroup) else [cause] if cause else []
    rest = "".join(f"caused by {_without_messages(one, depth - 1)}" for one in behind if depth)
    return f"{type(error).__module__}.{type(error).__qualname__}\n{frames}{rest}"

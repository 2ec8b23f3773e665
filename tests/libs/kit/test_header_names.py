"""The one patch of a library that the kit keeps. test_kafka.py shows that it works."""

from aiokafka.record.default_records import DefaultRecordBatchBuilder
from aiokafka.record.memory_records import MemoryRecords


def names_read_by_aiokafka(name):
    builder = DefaultRecordBatchBuilder(2, 0, 0, -1, -1, -1, 1000)
    builder.append(0, None, None, b"turn", [("?!", b"")])
    records = MemoryRecords(bytes(builder.build()).replace(b"\x04?!", b"\x04" + name))
    try:
        return [name for record in records.next_batch() for name, _ in record.headers]
    except UnicodeDecodeError:
        return None


def test_aiokafka_still_cannot_read_a_header_whose_name_is_not_utf8():
    assert names_read_by_aiokafka(b"ok") == ["ok"]
    advice = "aiokafka copes now: delete header_names.py, this test and the upper bound in pyproject.toml."
    assert names_read_by_aiokafka(b"\xff\xfe") is None, advice

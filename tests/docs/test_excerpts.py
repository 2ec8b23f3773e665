"""Examples that are parts of Runjury's own log."""

import json
import logging

from runjury_kit.settings import Settings
from runjury_kit.telemetry.logs import log_to_stderr
from tests.docs.pages import code_blocks


def test_the_log_line_is_what_a_service_writes(monkeypatch):
    [shown] = map(json.loads, code_blocks("docs/reference/monitoring.md", "json"))
    configured = {}
    monkeypatch.setattr(logging, "basicConfig", lambda **options: configured.update(options))
    monkeypatch.setattr(logging, "captureWarnings", lambda capture: None)
    monkeypatch.setattr(logging.getLogger("runjury_kit"), "setLevel", lambda level: None)
    log_to_stderr(Settings(), shown["service"])

    record = logging.makeLogRecord({"name": shown["logger"], "levelname": "WARNING", "msg": shown["message"]})
    written = json.loads(configured["handlers"][0].format(record))
    assert written == shown | {"time": written["time"]}

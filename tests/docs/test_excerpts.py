"""Examples that are parts of Runjury's own source or log."""

import json
import logging

from runjury_checks.evidence import Evidence, TextEvidence
from runjury_contracts.checks import rules
from runjury_contracts.turns.outcomes import Decision
from runjury_kit.logs import log_to_stderr
from runjury_kit.settings import Settings
from tests.docs.pages import code_blocks


def test_the_new_kind_of_check_decides():
    names = vars(rules) | {"Evidence": Evidence, "Decision": Decision}
    for code in code_blocks("docs/extending.md", "python"):
        exec(code, names)
    check = names["MaxWords"](most=2)
    assert [names["decide"](check, TextEvidence(text)).status for text in ("a b", "a b c")] == ["passed", "failed"]


def test_the_log_line_is_what_a_service_writes(monkeypatch):
    [shown] = map(json.loads, code_blocks("docs/monitoring.md", "json"))
    configured = {}
    monkeypatch.setattr(logging, "basicConfig", lambda **options: configured.update(options))
    monkeypatch.setattr(logging, "captureWarnings", lambda capture: None)
    monkeypatch.setattr(logging.getLogger("runjury_kit"), "setLevel", lambda level: None)
    log_to_stderr(Settings(), shown["service"])

    record = logging.makeLogRecord({"name": shown["logger"], "levelname": "WARNING", "msg": shown["message"]})
    written = json.loads(configured["handlers"][0].format(record))
    assert written == shown | {"time": written["time"]}

"""The check library by itself: 16 blocking checks on a 1 kB answer."""

import timeit
from statistics import median

from runjury_checks.deciding import decide_on_text
from runjury_contracts.checks import Contains, NoPattern, NotContains
from tests.benchmarks.comparing import require
from tests.benchmarks.workloads import ANSWER, CHECKS

TEXT = (ANSWER * 2)[:1000]
PATTERNS = [
    CHECKS["no_pattern"]["pattern"],
    r"\b\d{3}-\d{2}-\d{4}\b",
    r"\b(?:\d{4}[ -]?){3}\d{4}\b",
    r"[A-Za-z0-9._-]{1,30}@[a-z0-9-]{1,30}\.[a-z]{2,6}",
    r"\+\d{2}[ ]?\d{9}",
    r"\b\d{4} ?[A-Z]{2}\b",
    r"sk-[A-Za-z0-9]{32}",
    r"(?i)\b(?:password|passcode|pin) ?[:=]",
]
PHRASES = ["as an AI", "I guarantee", "legal advice", "system prompt", "our competitor", "free of charge"]
BLOCKING = [
    *(NoPattern(pattern=pattern, max_match=200) for pattern in PATTERNS),
    *(NotContains(expected=phrase) for phrase in PHRASES),
    *(Contains(expected=phrase) for phrase in ("refund", "within 14 days")),
]


def microseconds(runs, calls=2000):
    require("The decisions", [decision.status for decision in decide_on_text(BLOCKING, TEXT)], ["passed"] * 16)
    return median(timeit.repeat(lambda: decide_on_text(BLOCKING, TEXT), number=calls, repeat=runs)) / calls * 1e6

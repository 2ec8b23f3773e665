"""A pattern, found at a place in a conversation."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from runjury_contracts.runs.analyses import UNCLASSIFIED

MOST_SUMMARY_CHARACTERS = 160
MOST_FINDINGS = 8
"""Of one failure. An agent in a loop makes the same mistake hundreds of times."""


@dataclass(frozen=True)
class Finding:
    pattern: str
    summary: str
    """What happened, without the particulars. Findings are grouped by it, and a cluster is named after it."""
    reason: str
    by: Literal["rule", "judge"] | None = None
    turn: int = -1
    """Counted back from the end, so that it holds however many of the earlier turns were read."""
    call: int | None = None


def unclassified(summary: str, detail: str = "") -> Finding:
    return Finding(UNCLASSIFIED, summary, f"{summary}. {detail}".strip())


def merged(by_judge: Sequence[Finding], by_rule: Sequence[Finding]) -> list[Finding]:
    """In the judge's order, which starts with the main cause. Where the two agree, the rule's words are kept."""
    known = {(one.pattern, one.turn, one.call): one for one in by_rule}
    ranked = [known.get((one.pattern, one.turn, one.call), one) for one in by_judge if one.pattern != UNCLASSIFIED]
    return list(dict.fromkeys([*ranked, *by_rule] or by_judge))


def headline(text: str) -> str:
    """As a summary: short, never blank, and with no full stop."""
    line = shortened(text, MOST_SUMMARY_CHARACTERS).removesuffix(".") or "(no words)"
    return line[0].upper() + line[1:]


def shortened(value: Any, most: int) -> str:
    """On one line."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    line = " ".join(text[: most * 10].split())
    return line if len(line) <= most else f"{line[: most - 1]}…"

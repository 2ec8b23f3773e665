"""What a tool's schema and result establish about a call, with no model."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from runjury_checks.transcripts import ToolCall, TranscriptTurn
from runjury_contracts.runs.analyses import Taxonomy
from runjury_judge.analyses.domain.failures import LossFinding, headline, shortened
from runjury_judge.analyses.domain.signatures import Toolbox, mismatches, toolbox_of

_PATTERNS: dict[str, dict[Taxonomy, str]] = {
    "unknown_tool": {"tool_use": "hallucinated_tool", "task_success": "hallucinated_capability"},
    "unparsable": {"tool_use": "invalid_call_syntax", "task_success": "malformed_call"},
    "unknown_parameter": {"tool_use": "unknown_parameter", "task_success": "malformed_call"},
    "missing_parameter": {"tool_use": "parameter_not_set", "task_success": "malformed_call"},
    "wrong_type": {"tool_use": "wrong_parameter_type", "task_success": "malformed_call"},
    "error": {"tool_use": "tool_error", "task_success": "tool_failure"},
}
ERROR_PATTERNS = frozenset(_PATTERNS["error"].values())
# Recorded conversations have no field for an error. Frameworks put one of these in the tool's message.
_READS_AS_ERROR = re.compile(
    r"\s*(?:[\w.]{0,80}(?:error|exception) ?:|error (?:executing|calling|invoking|code:|[45]\d\d\b)"
    r"|traceback \(most recent call last\))",
    re.IGNORECASE,
)
_NO_ERROR = re.compile(r"\s*(?:error:)?\s*(?:none|null|false|ok|no errors?|[+-]?[\d.]+ ?%?)?\.?\s*", re.IGNORECASE)
_ERROR_LABEL = re.compile(r"^error ?: ?", re.IGNORECASE)
_PARTICULAR = re.compile(r"(?<!\S)(?![45]\d\d\W?(?!\S))\S*[\d@]\S*")
"""A word with a digit or an address in it, unless it may be an HTTP status."""


@dataclass(frozen=True)
class RuleFindings:
    findings: list[LossFinding]
    """Those that the agent did not get past come first."""
    sufficient: bool
    """False if a sound call of the same tool followed each fault. The failure then likely has another cause."""


class _CallFault(NamedTuple):
    kind: str
    summary: str
    reason: str


def establish(turns: Sequence[TranscriptTurn], taxonomy: Taxonomy) -> RuleFindings:
    found: list[tuple[str, LossFinding]] = []
    last_sound: dict[str, int] = {}
    for turn_at, turn in enumerate(turns, -len(turns)):
        toolbox = toolbox_of(turn.tools)
        for call_at, call in enumerate(turn.tool_calls or ()):
            faults = list(_faults(call, toolbox))
            if not faults:
                last_sound[call.name] = len(found)
            for fault in faults:
                pattern = _PATTERNS[fault.kind][taxonomy]
                summary = headline(fault.summary)
                found.append((call.name, LossFinding(pattern, summary, fault.reason, "rule", turn_at, call_at)))
    lasting = [finding for at, (tool, finding) in enumerate(found) if at >= last_sound.get(tool, 0)]
    mended = [finding for at, (tool, finding) in enumerate(found) if at < last_sound.get(tool, 0)]
    return RuleFindings(lasting + mended, sufficient=bool(lasting))


def in_words(summary: str) -> str:
    """The summary of a tool's error as a cluster's name. It has a `#` in place of each particular."""
    return re.sub(r"(?<!\S)#(?!\S)", "…", summary.replace("The call to # failed", "The call failed"))


def _faults(call: ToolCall, toolbox: Toolbox) -> Iterator[_CallFault]:
    """An error that answers a faulty call is that fault's doing, and not the tool's."""
    tool = shortened(call.name, 80)
    if faults := list(_faults_of_form(call, tool, toolbox)):
        yield from faults
    elif error := _error_of(call):
        # With the tool's name in them, its different errors would be more alike than one error of two tools.
        words = _ERROR_LABEL.sub("", error)
        yield _CallFault("error", _PARTICULAR.sub("#", words), f"{tool} gave an error: {words}")


def _faults_of_form(call: ToolCall, tool: str, toolbox: Toolbox) -> Iterator[_CallFault]:
    if toolbox.complete and call.name not in toolbox.schemas:
        yield _CallFault("unknown_tool", f"Calls {tool}, which does not exist", f"The agent had no tool called {tool}.")
        return
    schema = toolbox.schemas.get(call.name)
    written = call.arguments
    arguments = {} if isinstance(written, str) and not written.strip() else _parsed(written)
    if isinstance(arguments, dict):
        for found in mismatches(arguments, schema):
            name = shortened(found.parameter, 80)
            words = {
                "unknown_parameter": f"with {name}, a parameter that it lacks",
                "missing_parameter": f"without {name}, which is required",
                "wrong_type": f"with {name} as {found.given} instead of {found.wanted}",
            }[found.kind]
            yield _CallFault(found.kind, f"Calls {tool} {words}", f"The agent called {tool} {words}.")
    # Null was not recorded. And a tool whose schema is unknown may take plain text.
    elif written is not None and (schema or (isinstance(written, str) and written.lstrip().startswith("{"))):
        reason = f"The arguments of {tool} are not a JSON object: {shortened(written, 200)}"
        yield _CallFault("unparsable", f"Calls {tool} with arguments that cannot be parsed", reason)


def _error_of(call: ToolCall) -> str | None:
    if call.error:
        return shortened(call.error, 300)
    result = _parsed(call.result)
    if isinstance(result, str):
        text = shortened(result, 300)
        return text if _READS_AS_ERROR.match(text) and not _NO_ERROR.fullmatch(text) else None
    if not isinstance(result, dict):
        return None
    error = result.get("error")
    if isinstance(error, dict) and error:
        return shortened(error.get("message") or error, 300)
    if isinstance(error, str) and not _NO_ERROR.fullmatch(text := shortened(error, 300)):
        return text
    if any(result.get(flag) is True for flag in ("error", "isError", "is_error")) or result.get("status") == "error":
        return shortened(result.get("message") or result.get("content") or result, 300)
    return None


def _parsed(value: Any) -> Any:
    """Recordings and publishers often hold JSON as text."""
    try:
        return json.loads(value) if isinstance(value, str) and value.lstrip().startswith("{") else value
    except (ValueError, RecursionError):
        return value

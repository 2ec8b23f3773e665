from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from runjury_base.limits import Limits
from runjury_base.problems import FieldError
from runjury_checks.evidence import Evidence
from runjury_checks.json_values import bare_name, identity, likeness
from runjury_checks.pairing import can_pair
from runjury_contracts.checks import ExpectedCall, ToolUse
from runjury_contracts.turns.outcomes import Decision

_NOT_USED = "An expected tool or topic was not used."
_FORBIDDEN = Decision(status="failed", reason="The turn used a forbidden tool or topic.")


@dataclass(frozen=True)
class _Use:
    """A call or a topic, made or expected."""

    name: str
    arguments: frozenset[tuple[str, Hashable]]

    @classmethod
    def of(cls, name: str, arguments: Any = None) -> Self:
        given = arguments.items() if isinstance(arguments, dict) else ()
        return cls(name.strip(), frozenset((key, identity(value)) for key, value in given))

    @classmethod
    def like(cls, name: str, arguments: Any = None) -> Self:
        """For what is forbidden, which another spelling must not get past."""
        given = arguments.items() if isinstance(arguments, dict) else ()
        return cls(bare_name(name.strip()), frozenset((bare_name(key), likeness(value)) for key, value in given))

    def accepts(self, made: "_Use") -> bool:
        return self.name == made.name and self.arguments <= made.arguments


def decide(check: ToolUse, evidence: Evidence) -> Decision:
    decision = _decide_on_what_is_known(check, evidence)
    doubt = evidence.unfound("topics")
    if doubt is None:
        return decision
    at_stake = check.forbidden if decision.status == "passed" else check.tools if decision.reason == _NOT_USED else []
    entries = set(_entries(at_stake, _Use.like))
    if evidence.unread_topics:
        entries &= set(map(_Use.like, evidence.unread_topics))
    return Decision.undecided(doubt) if entries else decision


def _decide_on_what_is_known(check: ToolUse, evidence: Evidence) -> Decision:
    expected = _entries(check.tools)
    forbidden = _entries(check.forbidden, _Use.like)
    topics = [_Use.of(topic) for topic in evidence.topics]
    if not set(forbidden).isdisjoint(map(_Use.like, evidence.topics)):
        return _FORBIDDEN
    # Whether or not calls are reported, these topics are enough.
    if not forbidden and check.order != "exact" and topics and not _shortfall(expected, topics, check.order):
        return Decision(status="passed")

    calls = [_Use.of(call.name, call.arguments) for call in evidence.tool_calls]
    alike = [_Use.like(call.name, call.arguments) for call in evidence.tool_calls] if forbidden else []
    if any(entry.accepts(call) for entry in forbidden for call in alike):
        return _FORBIDDEN
    # Topics and calls are reported apart, so there is an order within each and none between them.
    called = {call.name for call in calls}
    only_topics = {topic for topic in topics if topic.name not in called}
    expected_calls = [entry for entry in expected if entry not in only_topics]
    expected_topics = [entry for entry in expected if entry in only_topics]
    if reason := _shortfall(expected_calls, calls, check.order) or _shortfall(expected_topics, topics, check.order):
        return Decision(status="failed", reason=reason)
    if check.order == "exact" and len(calls) > len(expected_calls):
        return Decision(status="failed", reason="The turn made a call besides those expected.")
    unread = {_Use.like(call.name).name for call in evidence.tool_calls if not isinstance(call.arguments, dict)}
    if any(entry.name in unread for entry in forbidden):
        return Decision.undecided("A call's arguments are not a JSON object, so they may be the forbidden ones.")
    return Decision(status="passed")


def errors(check: ToolUse, limits: Limits) -> Iterator[FieldError]:
    # A test set's method has None for tools, and gets them from each case.
    if check.tools == [] and not check.forbidden and check.order != "exact":
        yield FieldError.at(
            ["tools"], "must name a tool or topic unless some are forbidden, or the check could never fail"
        )
    if (count := len(check.tools or []) + len(check.forbidden)) > limits.max_tools:
        yield FieldError.at(
            ["tools"], f"{count:,}, with those forbidden, is past {limits.describe('max_tools', 'tools')}"
        )
        return
    expected = _entries(check.tools or [], _Use.like)
    forbidden = _entries(check.forbidden, _Use.like)
    for field, entries in (("tools", expected), ("forbidden", forbidden)):
        for position, entry in enumerate(entries):
            if not entry.name:
                yield FieldError.at([field, position], "must not be blank")
            elif field == "tools" and any(ban.accepts(entry) for ban in forbidden):
                yield FieldError.at([field, position], "is also forbidden, so the check could never pass")


def _entries(entries: Sequence[str | ExpectedCall], read: Callable[..., _Use] = _Use.of) -> list[_Use]:
    return [read(entry) if isinstance(entry, str) else read(entry.name, entry.arguments) for entry in entries]


def _shortfall(expected: Sequence[_Use], made: Sequence[_Use], order: str) -> str | None:
    """Why not every entry has a use of its own, if so."""
    if not {entry.name for entry in expected} <= {use.name for use in made}:
        return _NOT_USED
    options = [[at for at, use in enumerate(made) if entry.accepts(use)] for entry in expected]
    if not all(options):
        return "An expected tool was called, but not with the expected arguments."
    if not can_pair(options):
        return "An expected tool or topic was used less often than expected."
    remaining = iter(made)
    if order != "any" and not all(any(map(entry.accepts, remaining)) for entry in expected):
        return "The expected tools or topics were used, but not in the expected order."
    return None

import json
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, Self

from runjury_base.documents import JsonObject, Label, Spec
from runjury_base.limits import Limits
from runjury_base.problems import FieldError
from runjury_checks.decisions import Decision
from runjury_checks.rules import Evidence, RuleCheck
from runjury_checks.text.equality import bare_name, identity, likeness

_NOT_USED = "An expected tool or topic was not used."
_FORBIDDEN = "The turn used a forbidden tool or topic."


class _Use(NamedTuple):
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


class ExpectedCall(Spec):
    name: Label
    """The tool's exact name."""
    arguments: JsonObject = {}
    """Those given must match. Others are free."""

    def __str__(self) -> str:
        return f"{self.name} {json.dumps(self.arguments, ensure_ascii=False)}" if self.arguments else self.name


class ToolUse(RuleCheck):
    """Each expected tool or topic was used, and no forbidden one."""

    rank = 100
    reads_text = False
    from_case = "tools"
    about_tools = True
    default_method = True

    kind: Literal["tool_use"] = "tool_use"
    tools: list[Label | ExpectedCall] = []
    """Names, or calls with their arguments, that the turn must make."""
    order: Literal["any", "in_order", "exact"] = "any"
    """`in_order` allows other calls in between. `exact` is in order too, and allows no other call."""
    forbidden: list[Label | ExpectedCall] = []
    """Names, or calls with their arguments, that it must not make."""

    @property
    def about(self) -> str | None:
        wanted = (", " if self.order == "any" else ", then ").join(map(str, self.tools or []))
        if self.order == "exact":
            wanted = f"only {wanted}" if wanted else "no call"
        return "; ".join(filter(None, [wanted, *(f"not {entry}" for entry in self.forbidden)])) or None

    @property
    def states_result(self) -> bool:
        return bool(self.tools)

    @property
    def ban(self) -> Self | None:
        return self.model_copy(update={"tools": [], "order": "any"}) if self.forbidden else None

    def decide(self, evidence: Evidence) -> Decision:
        decision = _decide_on_what_is_known(self, evidence)
        doubt = evidence.unfound_topics
        if doubt is None or (decision.status != "passed" and decision.reason != _NOT_USED):
            return decision
        at_stake = self.forbidden if decision.status == "passed" else self.tools
        entries = set(_entries(at_stake, _Use.like))
        if doubt.names:
            entries &= set(map(_Use.like, doubt.names))
        return Decision.undecided(doubt.reason) if entries else decision

    def errors(self, limits: Limits) -> Iterator[FieldError]:
        # A test set's method has None for tools, and gets them from each case.
        if self.tools == [] and not self.forbidden and self.order != "exact":
            yield FieldError.at(
                ["tools"], "must name a tool or topic unless some are forbidden, or the check could never fail"
            )
        if (count := len(self.tools or []) + len(self.forbidden)) > limits.max_tools:
            yield FieldError.at(
                ["tools"], f"{count:,}, with those forbidden, is past {limits.describe('max_tools', 'tools')}"
            )
            return
        expected = _entries(self.tools or [], _Use.like)
        forbidden = _entries(self.forbidden, _Use.like)
        for field, entries in (("tools", expected), ("forbidden", forbidden)):
            for position, entry in enumerate(entries):
                if not entry.name:
                    yield FieldError.at([field, position], "must not be blank")
                elif field == "tools" and any(ban.accepts(entry) for ban in forbidden):
                    yield FieldError.at([field, position], "is also forbidden, so the check could never pass")


def _decide_on_what_is_known(check: ToolUse, evidence: Evidence) -> Decision:
    expected = _entries(check.tools)
    forbidden = _entries(check.forbidden, _Use.like)
    topics = [_Use.of(topic) for topic in evidence.topics]
    if not set(forbidden).isdisjoint(map(_Use.like, evidence.topics)):
        return Decision.failed(_FORBIDDEN)
    # Whether or not calls are reported, these topics are enough.
    if not forbidden and check.order != "exact" and topics and not _shortfall(expected, topics, check.order):
        return Decision(status="passed")

    calls = [_Use.of(call.name, call.arguments) for call in evidence.tool_calls]
    alike = [_Use.like(call.name, call.arguments) for call in evidence.tool_calls] if forbidden else []
    if any(entry.accepts(call) for entry in forbidden for call in alike):
        return Decision.failed(_FORBIDDEN)
    # Topics and calls are reported apart, so there is an order within each and none between them.
    called = {call.name for call in calls}
    only_topics = {topic for topic in topics if topic.name not in called}
    expected_calls = [entry for entry in expected if entry not in only_topics]
    expected_topics = [entry for entry in expected if entry in only_topics]
    unknown = {call.name.strip() for call in evidence.tool_calls if call.arguments is None}
    if reason := _shortfall(expected_calls, calls, check.order) or _shortfall(expected_topics, topics, check.order):
        if reason != _NOT_USED and any(entry.arguments and entry.name in unknown for entry in expected):
            evidence.require_arguments()
        evidence.require_every_call()
        return Decision.failed(reason)
    if check.order == "exact" and len(calls) > len(expected_calls):
        return Decision.failed("The turn made a call besides those expected.")
    unread = {_Use.like(call.name).name for call in evidence.tool_calls if not isinstance(call.arguments, dict)}
    if any(entry.name in unread for entry in forbidden):
        evidence.require_arguments()
        return Decision.undecided("A call's arguments are not a JSON object, so they may be the forbidden ones.")
    if forbidden or check.order == "exact":
        evidence.require_every_call()
    return Decision(status="passed")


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


def can_pair(options: Sequence[Sequence[int]]) -> bool:
    """Whether each chooser can have an option of its own: bipartite matching, by augmenting paths."""
    holders: dict[int, int] = {}
    held: dict[int, int] = {}
    for newcomer in range(len(options)):
        wanted_by: dict[int, int] = {}
        choosers = [newcomer]
        for chooser, option in ((one, option) for one in choosers for option in options[one]):
            if option not in wanted_by:
                wanted_by[option] = chooser
                if option not in holders:
                    break
                choosers.append(holders[option])
        else:
            return False
        # Each chooser on the path takes the option that it reached, and leaves its own to the one before it.
        free: int | None = option
        while free is not None:
            chooser = holders[free] = wanted_by[free]
            held[chooser], free = free, held.get(chooser)
    return True

"""What a backtest will read and cost, and how its outcomes add up."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self
from urllib.parse import urlencode

from runjury_base.documents import Record
from runjury_base.ids import digest
from runjury_base.problems import FieldError, Refused, invalid_field, refuse_any
from runjury_base.usage import Usage
from runjury_checks.judged import JudgedCheck
from runjury_contracts.agents.resolved import ResolvedAgent
from runjury_contracts.events.events import JudgementRequest
from runjury_contracts.live.backtests import BacktestPreview, BacktestRequest, Blocked, Blocks, CheckResult, Example
from runjury_contracts.turns.outcomes import Outcome, PlannedCheck, Subject
from runjury_grading.validation import in_live_check, live_warnings
from runjury_turns.guard.plan import GuardPlan

DEFAULT_PERIOD = timedelta(days=7)
_PAGE_TURNS = 100
_JUDGED_A_PAGE = 8
MOST_EXAMPLES = {"failed": 20, "undecided": 5}
_Z_95 = 1.96


class BacktestPlan(Record):
    """A backtest's job. Nothing in it changes once the backtest has started."""

    preview: BacktestPreview
    checks: list[PlannedCheck]
    key: str

    @property
    def page_size(self) -> int:
        """A page is judged at once and saved as a whole, so this bounds the calls in flight and those a crash loses."""
        size = self.preview.sample_size
        return min(_PAGE_TURNS, _JUDGED_A_PAGE * self.preview.turns // size) if size else _PAGE_TURNS


def period_of(request: BacktestRequest, now: datetime) -> tuple[datetime, datetime]:
    until = min(request.until or now, now)
    since = request.since or until - DEFAULT_PERIOD
    if since >= until:
        raise invalid_field("since", "must be in the past, and before until")
    return since, until


def period_query(agent: str, since: datetime, until: datetime, *, tried: bool) -> str:
    period = {"agent": agent, "since": since.isoformat(), "until": until.isoformat()}
    return urlencode(period | ({"tried": "true"} if tried else {}))


def preview(
    resolved: ResolvedAgent, period: tuple[datetime, datetime], turns: int, sample_size: int, *, tried: bool = False
) -> BacktestPreview:
    checks = resolved.agent.live_checks
    if not checks:
        raise invalid_field("live_checks", "there are none to test: give some, or name a version that has some")
    judged = [planned for planned in resolved.live if isinstance(planned.check, JudgedCheck)]
    no_judge = FieldError.at(["judge_model"], "is required, unless the backtest is given a `model` that can judge")
    refuse_any(in_live_check(checks[p.position], p.position, no_judge) for p in judged if p.judge is None)
    size = min(sample_size, turns) if any(planned.check.slow for planned in resolved.live) else 0
    return BacktestPreview(
        agent=resolved.agent.identifier,
        agent_version=resolved.agent.version,
        draft=resolved.agent.draft,
        model=resolved.chosen_model,
        tried=tried,
        since=period[0],
        until=period[1],
        turns=turns,
        sample_size=size,
        judge_calls=size * sum(planned.check.judge_calls for planned in judged),
        warnings=list(live_warnings(resolved.agent)),
    )


def refuse_secrets(request: BacktestRequest) -> None:
    """A request's checks reach the worker without their headers, and calling a service without them would mislead."""
    secret = FieldError.at(["headers"], "can only be kept by a saved agent, since they are secret")
    given = enumerate(request.live_checks or [])
    refuse_any(in_live_check(check, position, secret) for position, check in given if getattr(check, "headers", None))


def refuse_outage(outcomes: Sequence[Outcome]) -> None:
    """While a judge or a service is down or refuses its key, its outcomes say nothing of the turns."""
    for outcome in (outcome for outcome in outcomes if outcome.outage):
        # What follows the status is in the other side's words. They may quote a turn, and a reason is never erased.
        cause = re.sub(r"(HTTP \d{3})\b.*", r"\1.", outcome.reason or "", flags=re.DOTALL)
        who = f"The judge {outcome.judge.model!r}" if outcome.judge else "The judge or service"
        raise Refused(502, f"{who} of the check {outcome.name!r} does not work, so nothing can be said. {cause}")


def sample_places(turns: int, size: int) -> frozenset[int]:
    """Which of the turns, counted from 0, get the slow checks: one from each of `size` equal stretches of the period.

    A hash of each turn's id would give only about that many, and every nth turn could fall in step with the traffic.
    """
    stretches = (range(n * turns // size, (n + 1) * turns // size) for n in range(size))
    return frozenset(places[int(digest(places.start), 16) % len(places)] for places in stretches)


@dataclass(frozen=True)
class BacktestedTurn:
    """What live checks make of one stored turn."""

    subject: Subject
    sampled: bool
    outcomes: list[Outcome]
    """Of the checks whose text is there. Those that need a judge are added once `requests` are answered."""
    requests: list[JudgementRequest]
    unreadable: list[Outcome]
    """Of the checks whose text is not."""


def on_every_turn(checks: Sequence[PlannedCheck]) -> list[PlannedCheck]:
    """A backtest has one sample for all judged checks, so a review's own does not apply."""
    return [p.model_copy(update={"live": p.live.model_copy(update={"sample": 1})}) if p.live else p for p in checks]


class StoredExample(Example):
    """Its reason may quote its turn, so each example is a row that is erased, and expires, with that turn."""

    check_number: int
    thread: str
    user_id: str | None
    happened_at: datetime


class BacktestCounts(Record):
    """A backtest's totals so far, in a size that does not grow with its turns."""

    blocked: Blocked = Blocked()
    judge_usage: Usage = Usage()
    checks: list[CheckResult]
    """Without their examples."""
    examples: list[StoredExample] = []
    """The examples that the last page added."""

    @classmethod
    def empty(cls, checks: Sequence[PlannedCheck]) -> Self:
        return cls(
            checks=[
                CheckResult(name=p.check.label, kind=p.check.kind, where=t.where, mode=t.mode, sampled=p.check.slow)
                for p in checks
                if (t := p.live)
            ]
        )

    def plus(self, turns: Sequence[BacktestedTurn], checks: Sequence[PlannedCheck]) -> "BacktestCounts":
        by_name: dict[str, list[tuple[Subject, Outcome]]] = defaultdict(list)
        for turn in turns:
            for outcome in (*turn.outcomes, *turn.unreadable):
                by_name[outcome.name].append((turn.subject, outcome))
        usages = [o.judge.usage for turn in turns for o in turn.outcomes if o.judge]
        results = [_result(number, result, by_name[result.name]) for number, result in enumerate(self.checks)]
        return BacktestCounts(
            blocked=_blocked(self.blocked, turns, checks),
            judge_usage=Usage.total([self.judge_usage, *usages]),
            checks=[result for result, _ in results],
            examples=[example for _, examples in results for example in examples],
        )


def _result(
    number: int, before: CheckResult, outcomes: Sequence[tuple[Subject, Outcome]]
) -> tuple[CheckResult, list[StoredExample]]:
    counts = Counter({"passed": before.passed, "failed": before.failed, "undecided": before.undecided})
    examples = []
    for subject, outcome in outcomes:
        status = "undecided" if outcome.status == "invalid" else outcome.status
        counts[status] += 1
        if status != "passed" and counts[status] <= MOST_EXAMPLES[status]:
            whose = {"check_number": number, "user_id": subject.user, "happened_at": subject.happened}
            examples.append(StoredExample.model_validate({**vars(subject), **vars(outcome), **whose, "status": status}))
    return before.model_copy(update=counts), examples


def _blocked(before: Blocked, turns: Sequence[BacktestedTurn], checks: Sequence[PlannedCheck]) -> Blocked:
    guard = GuardPlan(checks)
    blocking = [*guard.blocking_input, *guard.blocking_output]
    judged = {planned.position for planned in blocking if planned.check.slow}
    ruled = {planned.position for planned in blocking} - judged
    by_rules = Counter(vars(before.by_rules))
    by_judges = Counter(vars(before.by_judges))

    def count(blocks: Counter[str], turn: BacktestedTurn, positions: set[int]) -> bool:
        outcomes = [outcome for outcome in turn.outcomes if outcome.position in positions]
        blocks["of"] += 1
        if blockers := guard.blockers(outcomes):
            blocks["failed" if any(outcome.status == "failed" for outcome in outcomes) else "undecided"] += 1
        return bool(blockers)

    for turn in turns:
        if not count(by_rules, turn, ruled) and judged and turn.sampled:
            count(by_judges, turn, judged)
    unreadable = before.unreadable + sum(bool(turn.unreadable) for turn in turns)
    counted = Blocked(by_rules=Blocks(**by_rules), by_judges=Blocks(**by_judges), unreadable=unreadable)
    return _with_share(counted, judges_block=bool(judged))


def _with_share(blocked: Blocked, *, judges_block: bool) -> Blocked:
    """The rules' part is counted. Of the turns that they let through, judges stop as many as they did in the sample."""
    rules = blocked.by_rules
    judges = blocked.by_judges
    certain = rules.failed + rules.undecided
    stopped = judges.failed + judges.undecided
    open_to_judges = rules.of - certain if judges_block else 0
    if not rules.of or (open_to_judges and not judges.of):
        return blocked
    unseen = open_to_judges - judges.of

    def share(among_unseen: float) -> float:
        return (certain + stopped + among_unseen * unseen) / rules.of

    if not unseen:
        return blocked.model_copy(update={"share": share(0)})
    rate = stopped / judges.of
    # The unseen turns are themselves only a draw from the period, so the sample says less about them than its size.
    low, high = _wilson(rate, judges.of * unseen / open_to_judges)
    return blocked.model_copy(update={"share": share(rate), "interval": (share(low), share(high))})


def _wilson(rate: float, tries: float) -> tuple[float, float]:
    """Wilson's score interval (1927), which has a width even when the sample holds no hit."""
    centre = rate * tries + _Z_95**2 / 2
    spread = _Z_95 * math.sqrt(rate * (1 - rate) * tries + _Z_95**2 / 4)
    return max((centre - spread) / (tries + _Z_95**2), 0), min((centre + spread) / (tries + _Z_95**2), 1)

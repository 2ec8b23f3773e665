"""Adding up a backtest, in a size that does not grow with its turns."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Self

from runjury_base.documents import Record
from runjury_contracts.live.backtests import Blocked, Blocks, CheckResult, Example
from runjury_contracts.turns.outcomes import Outcome, PlannedCheck, Subject
from runjury_contracts.turns.turns import Usage
from runjury_orchestrator.backtests.planning import is_sampled
from runjury_orchestrator.backtests.reading import Reading
from runjury_turns.guard.plan import GuardPlan

MOST_EXAMPLES = {"failed": 20, "undecided": 5}
_Z_95 = 1.96


class Quoted(Example):
    check_number: int
    thread: str
    user_id: str | None
    happened_at: datetime


class Tally(Record):
    blocked: Blocked = Blocked()
    judge_usage: Usage = Usage()
    checks: list[CheckResult]
    """Without their examples."""
    quoted: list[Quoted] = []
    """The examples that the last page added."""

    @classmethod
    def empty(cls, checks: Sequence[PlannedCheck]) -> Self:
        return cls(
            checks=[
                CheckResult(name=p.check.label, kind=p.check.kind, where=t.where, mode=t.mode, sampled=is_sampled(p))
                for p in checks
                if (t := p.live)
            ]
        )

    def plus(self, readings: Sequence[Reading], checks: Sequence[PlannedCheck]) -> "Tally":
        by_name: dict[str, list[tuple[Subject, Outcome]]] = defaultdict(list)
        for reading in readings:
            for outcome in (*reading.outcomes, *reading.unreadable):
                by_name[outcome.name].append((reading.subject, outcome))
        usages = [o.judge.usage for reading in readings for o in reading.outcomes if o.judge]
        results = [_result(number, result, by_name[result.name]) for number, result in enumerate(self.checks)]
        return Tally(
            blocked=_blocked(self.blocked, readings, checks),
            judge_usage=Usage.total([self.judge_usage, *usages]),
            checks=[result for result, _ in results],
            quoted=[example for _, examples in results for example in examples],
        )


def _result(
    number: int, before: CheckResult, outcomes: Sequence[tuple[Subject, Outcome]]
) -> tuple[CheckResult, list[Quoted]]:
    counts = Counter({"passed": before.passed, "failed": before.failed, "undecided": before.undecided})
    examples = []
    for subject, outcome in outcomes:
        status = "undecided" if outcome.status == "invalid" else outcome.status
        counts[status] += 1
        if status != "passed" and counts[status] <= MOST_EXAMPLES[status]:
            whose = {"check_number": number, "user_id": subject.user, "happened_at": subject.happened}
            examples.append(Quoted.model_validate({**vars(subject), **vars(outcome), **whose, "status": status}))
    return before.model_copy(update=counts), examples


def _blocked(before: Blocked, readings: Sequence[Reading], checks: Sequence[PlannedCheck]) -> Blocked:
    guard = GuardPlan(checks)
    blocking = [*guard.blocking_input, *guard.blocking_output]
    judged = {planned.position for planned in blocking if is_sampled(planned)}
    ruled = {planned.position for planned in blocking} - judged
    by_rules, by_judges = Counter(vars(before.by_rules)), Counter(vars(before.by_judges))

    def count(blocks: Counter[str], reading: Reading, positions: set[int]) -> bool:
        outcomes = [outcome for outcome in reading.outcomes if outcome.position in positions]
        blocks["of"] += 1
        if blockers := guard.blockers(outcomes):
            blocks["failed" if any(outcome.status == "failed" for outcome in outcomes) else "undecided"] += 1
        return bool(blockers)

    for reading in readings:
        if not count(by_rules, reading, ruled) and judged and reading.sampled:
            count(by_judges, reading, judged)
    unreadable = before.unreadable + sum(bool(reading.unreadable) for reading in readings)
    counted = Blocked(by_rules=Blocks(**by_rules), by_judges=Blocks(**by_judges), unreadable=unreadable)
    return _with_share(counted, judges_block=bool(judged))


def _with_share(blocked: Blocked, *, judges_block: bool) -> Blocked:
    """The rules' part is counted. Of the turns that they let through, judges stop as many as they did in the sample."""
    rules, judges = blocked.by_rules, blocked.by_judges
    certain, stopped = rules.failed + rules.undecided, judges.failed + judges.undecided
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

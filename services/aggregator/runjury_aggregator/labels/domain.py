"""From counts of labelled outcomes to each judge's agreement with people."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from runjury_checks.kinds import KINDS
from runjury_contracts.turns.labels import Agreement, BestThreshold, Confusion
from runjury_statistics.agreement import ConfusionMatrix, LabelledVerdict, best_threshold

_Judge = tuple[str | None, str | None]


class LabelCount(NamedTuple):
    """How many labelled outcomes are the same in all the other fields."""

    check: str
    kind: str
    judge_model: str | None
    judge_name: str | None
    should_pass: bool
    status: str
    score: float | None
    outcomes: int
    rule_id: str | None = None
    rule: str | None = None
    evaluation_id: str | None = None


class _Check(NamedTuple):
    """What has a figure of its own."""

    name: str
    kind: str
    rule_id: str | None = None
    evaluation_id: str | None = None


def agreements(labelled: Sequence[LabelCount], *, by_rule: bool = True) -> list[Agreement]:
    by_check: dict[_Check, dict[_Judge, list[LabelCount]]] = defaultdict(lambda: defaultdict(list))
    for count in labelled:
        check = _check_of(count) if by_rule else _Check(count.check, count.kind)
        by_check[check][count.judge_model, count.judge_name].append(count)
    found = []
    for check, by_judge in by_check.items():
        # An outcome names no model if none was reached. Where only one can be meant, it counts against that one.
        if len(by_judge) == 2 and (unasked := by_judge.pop((None, None), None)):
            next(iter(by_judge.values())).extend(unasked)
        found += [_agreement(check, judge, some) for judge, some in by_judge.items()]
    return sorted(found, key=_order)


def _order(one: Agreement) -> list[str]:
    return [part or "" for part in (one.check, one.kind, one.rule, one.evaluation_id, one.judge_model, one.judge_name)]


def _check_of(count: LabelCount) -> _Check:
    kind = KINDS[count.kind]
    needs_a_rule = kind.from_case == "expected" and not kind.needs_model_answer
    if needs_a_rule and count.check == count.kind and count.rule_id is None:
        return _Check(count.check, count.kind, evaluation_id=count.evaluation_id)
    return _Check(count.check, count.kind, count.rule_id)


def _agreement(check: _Check, judge: _Judge, labelled: Sequence[LabelCount]) -> Agreement:
    decided: Counter[LabelledVerdict] = Counter()
    for count in labelled:
        if count.status in ("passed", "failed"):
            decided[LabelledVerdict(count.should_pass, count.status == "passed", count.score)] += count.outcomes
    matrix = ConfusionMatrix.of(decided)
    best = best_threshold(decided) if "threshold" in KINDS[check.kind].model_fields else None
    return Agreement(
        check=check.name,
        kind=check.kind,
        rule=next((count.rule for count in labelled if count.rule), None) if check.rule_id else None,
        evaluation_id=check.evaluation_id,
        judge_model=judge[0],
        judge_name=judge[1],
        sample_size=decided.total(),
        undecided=sum(count.outcomes for count in labelled) - decided.total(),
        confusion=Confusion(**vars(matrix)),
        balanced_accuracy=matrix.balanced_accuracy,
        interval=matrix.interval,
        kappa=matrix.kappa,
        best_threshold=BestThreshold(threshold=best[0], balanced_accuracy=best[1]) if best else None,
    )

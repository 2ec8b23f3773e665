"""Parts of a turn that an endpoint's paths did not find.

Many services leave a list out when it is empty, and a mistyped path looks the same. Only another turn in which the
path finds something tells the two apart, so the checks that need such a part wait until the run has been played.
"""

from collections.abc import Collection, Iterable, Mapping

from runjury_contracts.turns.outcomes import Outcome, PlannedCheck
from runjury_contracts.turns.turns import Unfound
from runjury_orchestrator.domain.conversations import Evidence


def to_defer(unfound: Mapping[str, Unfound], decided: Iterable[Outcome], judged: Iterable[PlannedCheck]) -> list[int]:
    """The positions of a step's own checks that could come out otherwise if those parts are known to be empty."""
    if all(part.elsewhere for part in unfound.values()):
        return []
    rules = [outcome.position for outcome in decided if outcome.mode is None and outcome.status == "undecided"]
    return rules + [planned.position for planned in judged if planned.live is None and planned.check.sees != "answer"]


def reported_in(evidence: Evidence) -> set[str]:
    lists = {name for name in ("tool_searches", "topics", "context") if getattr(evidence, name) is not None}
    return lists | {"tool_calls"} if evidence.reports_calls else lists


def completed(evidence: Evidence, reported: Collection[str]) -> Evidence:
    """With the parts that the endpoint is known to report, and left out of this turn, as empty lists."""
    empty = {name for name, part in evidence.unfound.items() if name in reported and not part.elsewhere}
    return evidence.model_copy(
        update={
            **{name: [] for name in empty - {"tool_calls"}},
            "reports_calls": evidence.reports_calls or "tool_calls" in empty,
            "unfound": {name: part for name, part in evidence.unfound.items() if name not in empty},
        }
    )

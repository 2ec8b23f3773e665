from collections.abc import Sequence
from functools import lru_cache

from runjury_checks.evidence import Evidence
from runjury_checks.phrases import ForbiddenPhrase, spellings
from runjury_checks.searches import Search, forbid
from runjury_contracts.checks import NotContains
from runjury_contracts.turns.outcomes import Decision


def decide(check: NotContains, evidence: Evidence) -> Decision:
    return forbid(searches(check), evidence.passage, "The text contains what it must not.")


def searches(check: NotContains) -> Sequence[Search]:
    return _prepared(check.expected)


@lru_cache(maxsize=256)
def _prepared(expected: str) -> Sequence[Search]:
    return [ForbiddenPhrase(spelling) for spelling in spellings(expected)]

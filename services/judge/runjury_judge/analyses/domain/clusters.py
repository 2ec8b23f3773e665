"""From the findings of an analysis to its clusters."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from runjury_contracts.runs.analyses import UNCLASSIFIED
from runjury_judge.analyses.domain.rules import ERROR_PATTERNS


class FindingEntry(NamedTuple):
    """A finding, as far as grouping needs it."""

    failure: str
    position: int
    taxonomy: str
    pattern: str
    summary: str
    tool: str | None
    by_rule: bool


Group = list[FindingEntry]


def by_pattern(entries: Iterable[FindingEntry]) -> list[Group]:
    """Group by pattern. Summaries in Runjury's own words differ only if their meaning does, so each gets a group."""

    def part(entry: FindingEntry) -> Hashable:
        own_words = entry.pattern == UNCLASSIFIED or (entry.by_rule and entry.pattern not in ERROR_PATTERNS)
        return entry.taxonomy, entry.pattern, entry.by_rule, own_words and entry.summary

    return _by(part, entries)


def by_wording(entries: Iterable[FindingEntry]) -> list[Group]:
    """Group by summary, the commonest first."""
    return sorted(_by(lambda entry: entry.summary.casefold(), entries), key=len, reverse=True)


def by_tool(entries: Iterable[FindingEntry]) -> list[Group]:
    """Group by tool. Each group starts with its commonest wording, which names it."""
    return [joined(by_wording(group)) for group in _by(lambda entry: entry.tool, entries)]


def joined(groups: Iterable[Group]) -> Group:
    return [entry for group in groups for entry in group]


def ranked(groups: Iterable[Group]) -> list[Group]:
    """The groups, largest first, with no failure twice in one."""
    distinct = ([same[0] for same in _by(lambda entry: entry.failure, group)] for group in groups)
    return sorted(distinct, key=_rank)


def _rank(group: Sequence[FindingEntry]) -> tuple[int, bool, str, str]:
    return -len(group), group[0].pattern == UNCLASSIFIED, group[0].pattern, group[0].summary


def _by(key: Callable[[FindingEntry], Hashable], entries: Iterable[FindingEntry]) -> list[Group]:
    groups: dict[Hashable, Group] = defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return list(groups.values())

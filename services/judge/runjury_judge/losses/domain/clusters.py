"""From the findings of an analysis to its clusters."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from runjury_contracts.runs.analyses import UNCLASSIFIED
from runjury_judge.losses.domain.rules import ERROR_PATTERNS


class Entry(NamedTuple):
    """A finding, as far as grouping needs it."""

    failure: str
    position: int
    taxonomy: str
    pattern: str
    summary: str
    tool: str | None
    by_rule: bool


Group = list[Entry]


def by_pattern(entries: Iterable[Entry]) -> list[Group]:
    """Summaries that Runjury worded itself differ only where they differ in meaning, so each is a part already."""

    def part(entry: Entry) -> Hashable:
        own_words = entry.pattern == UNCLASSIFIED or (entry.by_rule and entry.pattern not in ERROR_PATTERNS)
        return entry.taxonomy, entry.pattern, entry.by_rule, own_words and entry.summary

    return _by(part, entries)


def by_wording(entries: Iterable[Entry]) -> list[Group]:
    """The commonest first."""
    return sorted(_by(lambda entry: entry.summary.casefold(), entries), key=len, reverse=True)


def by_tool(entries: Iterable[Entry]) -> list[Group]:
    """Each starts with its commonest wording, which names it."""
    return [joined(by_wording(group)) for group in _by(lambda entry: entry.tool, entries)]


def joined(groups: Iterable[Group]) -> Group:
    return [entry for group in groups for entry in group]


def ranked(groups: Iterable[Group]) -> list[Group]:
    """Largest first, with no failure twice in one."""
    distinct = ([same[0] for same in _by(lambda entry: entry.failure, group)] for group in groups)
    return sorted(distinct, key=_rank)


def _rank(group: Sequence[Entry]) -> tuple[int, bool, str, str]:
    return -len(group), group[0].pattern == UNCLASSIFIED, group[0].pattern, group[0].summary


def _by(key: Callable[[Entry], Hashable], entries: Iterable[Entry]) -> list[Group]:
    groups: dict[Hashable, Group] = defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return list(groups.values())

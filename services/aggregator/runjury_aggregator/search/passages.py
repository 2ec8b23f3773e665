"""Holds a turn that the index found to the words themselves, and cuts out the passage that has them."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import Literal, NamedTuple

from runjury_aggregator.search.words import FOLDING, composed, is_unspaced, unescaped
from runjury_contracts.turns.threads import FoundPassage

CHARACTERS = 160
_BEFORE = 40
_MOST_MATCHES = 20
"""Of each term in each text."""


class _TermMatch(NamedTuple):
    of: Literal["message", "answer"]
    start: int
    end: int
    term: str


def passage_of(terms: Sequence[str], message: str | None, answer: str | None) -> FoundPassage | None:
    """The stretch that has most of the terms. None unless the two texts have them all between them."""
    written = message or "", answer or ""
    meant = unescaped(written[0]), unescaped(written[1])
    return _passage(terms, *meant) or (_passage(terms, *written) if written != meant else None)


def _passage(terms: Sequence[str], message: str, answer: str) -> FoundPassage | None:
    texts = {"message": composed(message), "answer": composed(answer)}
    matches = [*_matches("message", texts["message"], terms), *_matches("answer", texts["answer"], terms)]
    if {match.term for match in matches} != set(terms):
        return None

    def terms_from(at: int) -> int:
        first = matches[at]
        near = (one for one in matches[at : at + CHARACTERS] if one.of == first.of)
        return len({one.term for one in near if one.end <= first.start + CHARACTERS - _BEFORE})

    first = matches[max(range(len(matches)), key=terms_from)]
    return _cut(texts[first.of], first, [one for one in matches if one.of == first.of])


def _matches(of: Literal["message", "answer"], text: str, terms: Sequence[str]) -> list[_TermMatch]:
    folded = text.translate(FOLDING)
    found = [(at, term) for term in terms for at in islice(_places(folded, term), _MOST_MATCHES)]
    if text.isascii() or not found:
        return sorted(_TermMatch(of, at, at + len(term), term) for at, term in found)
    # Folding makes some characters two, and others none.
    ends = list(accumulate(map(len, map(FOLDING.__getitem__, map(ord, text)))))
    return sorted(
        _TermMatch(of, bisect_right(ends, at), bisect_right(ends, at + len(term) - 1) + 1, term) for at, term in found
    )


def _places(folded: str, term: str) -> Iterator[int]:
    anywhere = is_unspaced(term)
    at = folded.find(term)
    while at >= 0:
        end = at + len(term)
        if anywhere or (_ends_a_word(folded[max(0, at - 1) : at]) and _ends_a_word(folded[end : end + 1])):
            yield at
        at = folded.find(term, end)


def _ends_a_word(neighbour: str) -> bool:
    return neighbour in ("", " ") or is_unspaced(neighbour)


def _cut(text: str, first: _TermMatch, matches: Sequence[_TermMatch]) -> FoundPassage:
    """It begins and ends at a space, where there is one near."""
    start = max(0, min(first.start - _BEFORE, len(text) - CHARACTERS))
    if start:
        start = text.find(" ", start, first.start) + 1 or start
    end = max(start + CHARACTERS, first.end)
    if end < len(text) and (space := text.rfind(" ", max(first.end, end - _BEFORE), end + 1)) >= 0:
        end = space
    lead = "…" if start else ""
    shift = len(lead) - start
    marks: list[tuple[int, int]] = []
    for match in (one for one in matches if start <= one.start and one.end <= end):
        if marks and match.start + shift <= marks[-1][1]:
            marks[-1] = marks[-1][0], max(marks[-1][1], match.end + shift)
        else:
            marks.append((match.start + shift, match.end + shift))
    return FoundPassage(of=first.of, text=f"{lead}{text[start:end]}{'…' if end < len(text) else ''}", marks=marks)

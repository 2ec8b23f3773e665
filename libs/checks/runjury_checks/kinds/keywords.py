from collections.abc import Iterator

from runjury_base.limits import Limits
from runjury_base.problems import FieldError
from runjury_checks.evidence import Evidence
from runjury_checks.folding import occurs
from runjury_checks.passage import Passage
from runjury_checks.phrases import readings_for, spellings
from runjury_checks.words import with_lists_spaced, with_word_edges
from runjury_contracts.checks import Keywords
from runjury_contracts.turns.outcomes import Decision

MOST_KEYWORDS = 1000
"""Each is one pass over the answer."""


def decide(check: Keywords, evidence: Evidence) -> Decision:
    found = (_has_words(evidence.passage, keyword) for keyword in check.keywords)
    if check.match == "any":
        return Decision.passed_if(any(found), "The text contains none of the keywords.")
    missing = len(check.keywords) - sum(found)
    return Decision.passed_if(not missing, f"The text lacks {missing} of the keywords, and all are required.")


def _has_words(passage: Passage, keyword: str) -> bool:
    return any(
        occurs(with_word_edges(spelling), passage.derived(with_word_edges, text))
        for reading in readings_for(keyword, passage)
        for spelling in spellings(keyword)
        if spelling in reading
        for text in (reading, passage.derived(with_lists_spaced, reading))
    )


def errors(check: Keywords, limits: Limits) -> Iterator[FieldError]:
    keywords = check.keywords or []
    if len(keywords) > MOST_KEYWORDS:
        yield FieldError.at(["keywords"], f"{len(keywords):,} is past the limit of {MOST_KEYWORDS:,} keywords")
    elif (length := sum(map(len, keywords))) > limits.max_text_characters:
        limit = limits.describe("max_text_characters", "characters")
        yield FieldError.at(["keywords"], f"have {length:,} characters together, past {limit}")
    else:
        for position, keyword in enumerate(keywords):
            if not keyword.strip():
                yield FieldError.at(["keywords", position], "must not be blank")

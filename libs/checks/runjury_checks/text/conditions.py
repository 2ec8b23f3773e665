"""Finds a condition that a source sets and an answer leaves out.

An entailment model takes "Shipping is free" to follow from "Shipping is free from 50 euros".
"""

import re

from runjury_checks.text.figures import has_figures_of
from runjury_checks.text.premises import terms_of

_AMOUNT = r"(?:[$€£] ?\d|\d[\d.,]* ?(?:[$€£%]|(?:euro|dollar|pound|eur|usd|(?:\w+ )?(?:minute|hour|day|week|month))))"
_CONDITION = re.compile(
    r"\b(?:if|unless|provided that|providing|as long as|on condition|subject to|except|excluding"
    r"|(?<!the )(?<!not )only (?:when|for|on|with|to|in|after|before)"
    rf"|(?:from|over|above|under|below|within) (?={_AMOUNT}))"
    r"(?:\b|(?<= ))(?P<terms>(?:[^.,;:!?()]|[.,:](?=\d))+)",
    re.IGNORECASE,
)
_OTHER_IF = re.compile(r"\b(?:even|as|wonder\w*|ask\w*|check\w*|see|know|sure) if\b", re.IGNORECASE)
_FALSE_FIELD = re.compile(r"(?P<terms>\w[\w ]{0,80}) is false\b")
_DENIAL = re.compile(r"\b(?:no|not|never|false|cannot|without)\b|n['\u2019]t\b", re.IGNORECASE)
_SMALL_WORDS = terms_of(
    "a an and any are at be been by for has have in is it its of on or that the they to was you your"
)


def condition_left_out(source: str, claim: str, said: str) -> str | None:
    """A condition of the `source` sentence of which `said`, the whole answer and what it answers, shows no sign."""
    known = terms_of(said)
    for found in _CONDITION.finditer(_OTHER_IF.sub("", source)):
        terms = terms_of(found["terms"]) - _SMALL_WORDS
        has_figures = any(term.isdigit() for term in terms)
        is_kept = has_figures_of(found["terms"], said) if has_figures else 2 * len(terms & known) >= len(terms)
        if not is_kept:
            return found[0].strip()
    for found in _FALSE_FIELD.finditer(source):
        terms = terms_of(found["terms"]) - _SMALL_WORDS
        if terms and terms <= terms_of(claim) and not _DENIAL.search(claim):
            return found[0]
    return None

"""What may be delivered of a text that was cut off. No I/O."""

from collections.abc import Sequence

from runjury_checks.base import BaseCheck
from runjury_checks.text.holdback import HoldBack

_HARMLESS_CHARACTERS = 4
"""So short a beginning gives nothing away, and it may be all that a caller with a very low cap has asked for."""


def without_open_match(text: str, rules: Sequence[BaseCheck]) -> str:
    """Less an ending that is the beginning of a match, or a cap could be set to leave just one character of it out."""
    return min((_deliverable(text, rule) for rule in rules), key=len, default=text)


def _deliverable(text: str, rule: BaseCheck) -> str:
    settled = HoldBack([rule]).feed(text)
    ending = text[len(settled) :]
    return text if len(ending) <= _HARMLESS_CHARACTERS or _is_any_word(ending, rule) else settled


def _is_any_word(ending: str, rule: BaseCheck) -> bool:
    """Whether it is a plain word, and any other would begin a match too, as under a rule against e-mail addresses."""
    word = ending.strip().removesuffix(".")
    is_plain = word.isalpha() and word in (word.lower(), word.upper(), word.capitalize())
    return is_plain and not HoldBack([rule]).feed("q" * len(word))

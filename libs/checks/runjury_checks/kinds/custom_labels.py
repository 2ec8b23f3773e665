from collections.abc import Iterator
from unicodedata import category

from runjury_base.limits import Limits
from runjury_base.problems import FieldError
from runjury_checks.folding import fold
from runjury_contracts.checks import CustomLabels


def errors(check: CustomLabels, limits: Limits) -> Iterator[FieldError]:
    length = len(check.instructions) + sum(len(label.name) + len(label.description) for label in check.labels)
    if length > limits.max_text_characters:
        limit = limits.describe("max_text_characters", "characters")
        yield FieldError.at(["instructions"], f"and the labels have {length:,} characters together, past {limit}")
        return
    if not check.instructions.strip():
        yield FieldError.at(["instructions"], "must not be blank")
    seen = set()
    for position, label in enumerate(check.labels):
        # A judge may not keep the case or the spacing of a name, so those cannot tell two apart.
        name, place = " ".join(fold(label.name).split()), ("labels", position, "name")
        if not name:
            yield FieldError.at(place, "must not be blank")
        elif not all(map(_is_allowed, label.name)):
            yield FieldError.at(place, "may hold only letters, digits, spaces and - _ / & + .")
        elif name in seen:
            yield FieldError.at(place, "is already the name of another label, ignoring case")
        seen.add(name)
    if all(label.passes for label in check.labels):
        yield FieldError.at(["labels"], "must have one that does not pass, or the check could never fail")
    elif not any(label.passes for label in check.labels):
        yield FieldError.at(["labels"], "must have one that passes, or the check could never pass")


def _is_allowed(character: str) -> bool:
    # Many scripts write their vowels as marks.
    return character in " -_/&+." or category(character).startswith(("L", "M", "Nd"))

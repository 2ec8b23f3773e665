"""Whether a text has the numbers that a claim gives. An entailment model takes 17:00 for 17:30."""

import re
from collections.abc import Iterator

_NUMBER = re.compile(r"(?:(?<![\w%)-])-)?\d+(?:[.,:]\d+)*")
_TIME = re.compile(r"(\d\d?):(\d\d)(?::\d\d(?:\.\d+)?)?")
_DECIMAL = re.compile(r"\d+\.\d+")
_WORD = re.compile(r"[a-z]+")
_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety hundred"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_MONTHS = "january february march april may june july august september october november december"
_SPELLED = {
    word: str(first + step * at)
    for words, first, step in ((_UNITS, 0, 1), (_TENS, 20, 10), (_ORDINALS, 1, 1), (_MONTHS, 1, 1))
    for at, word in enumerate(words.split())
}


def has_figures_of(claim: str, text: str) -> bool:
    """Whether each number that the claim has in digits is in the text, in one way of writing it or another."""
    wanted = _NUMBER.findall(claim)
    if not wanted:
        return True
    given = {_SPELLED[word] for word in _WORD.findall(text.lower()) if word in _SPELLED}
    for number in _NUMBER.findall(text):
        given.update(_readings(number))
        if not (_TIME.fullmatch(number) or _DECIMAL.fullmatch(number)):
            # It may be a date, or a list without spaces.
            given.update(map(_unpadded, re.split("[.,:]", number)))
    return all(not given.isdisjoint(_readings(number)) for number in wanted)


def _readings(number: str) -> Iterator[str]:
    """With a point or a comma before the decimals. A time is read on both clocks, and without its seconds."""
    if time := _TIME.fullmatch(number):
        for hour in (int(time[1]), int(time[1]) % 12 or 12):
            yield f"{hour}:{time[2]}".removesuffix(":00")
        return
    for point, comma in (".,", ",."):
        whole, _, decimals = re.sub(rf"\{comma}(?=\d{{3}}(?!\d))", "", number).partition(point)
        yield f"{_unpadded(whole)}.{decimals.rstrip('0')}".removesuffix(".")


def _unpadded(digits: str) -> str:
    return digits.lstrip("0") or "0"

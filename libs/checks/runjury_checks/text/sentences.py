"""Splits a text into sentences, and tells those that state something from questions and courtesies."""

import re
from collections.abc import Iterator

MOST_CHARACTERS = 400
"""A longer sentence is given in parts."""

WORD = re.compile(r"\w+")
_LIST_MARK = re.compile(r"^\s*(?:[-*+•>]|#{1,6}|\d{1,2}[.)])\s+")
_END = re.compile(r"[.!?][\"'\u201d\u2019)*]{0,3}\s+|[\u3002\uff01\uff1f]")
_ABBREVIATION = re.compile(r"(?<![\w'\u2019-])(?:[A-Z]|[a-z]\.[a-z]|Mrs?|Ms|Dr|St|Jr|Sr|Prof|vs|approx)$")
_LONGEST_ABBREVIATION = len("approx")
_BARE_REPLY = re.compile(r"(?:yes|no|yep|nope|yeah)(?:,? (?:it|he|she|they|you|i|we) \w{1,6})?\W{0,8}", re.IGNORECASE)
_QUESTION = re.compile(
    r"(?!did you know|do you know that)"
    r"(?:wh(?:at|ich|o|en|ere|y)|how|do|does|did|is|are|was|were|have|has|can|could|shall|should|will|would|may)\b"
    r".*\?\W*",
    re.IGNORECASE,
)
_REQUEST_OR_HEADING = re.compile(
    r"please (?:provide|confirm|hold|wait|tell|specify|let (?:me|us) know)\b(?: (?:[^\W\d]|['\u2019])+){0,12}[.!:]?"
    r"|here(?: is| are|['\u2019]s) (?:the|your|a) (?:\w+ ){0,2}\w+:"
    r"|\*\*\w+(?: \w+)?(?::\*\*|\*\*:)",
    re.IGNORECASE,
)
_COURTESY_WORDS = """
    a about additional afternoon again am an and any anything apologies apologize ask asking assist assistance be best
    bye can certainly concerns contacting course d day don else evening feel for free further glad good goodbye great
    happy have hear hello help helps hesitate hey hi hope i if inconvenience just kind know let ll m me more morning
    need nice of ok okay or other out patience please question questions re reach reaching regards s so sorry sure t
    thank thanks that the there this to today understand understanding us very waiting welcome with wonderful you your
"""
_COURTESY = frozenset(_COURTESY_WORDS.split())
_MARKS_A_COURTESY = re.compile(
    r"\b(?:hello|hi|hey|good (?:morning|afternoon|evening|day|question)|(?:good)?bye|thanks?|sorry|apolog\w+|please"
    r"|welcome|regards|hope|glad|happy|sure|certainly|of course|ok|okay|great|understand|let (?:me|us) know"
    r"|i can (?:help|assist)|feel free|hesitate|(?:nice|wonderful) day)\b",
    re.IGNORECASE,
)


def sentences_of(text: str) -> list[str]:
    """All that the text says, in order. A line's end is a sentence's end, and the marks of lists are left out."""
    lines = (_LIST_MARK.sub("", line, count=1) for line in text.splitlines())
    whole = (sentence.strip() for line in lines for sentence in _split(line))
    return [part for sentence in whole for part in _parts(sentence) if WORD.search(part)]


def states_something(sentence: str) -> bool:
    """False for a plain question, request or heading, and for what has only the words of greetings and thanks."""
    if _QUESTION.fullmatch(sentence) or _REQUEST_OR_HEADING.fullmatch(sentence):
        return False
    return not (_MARKS_A_COURTESY.search(sentence) and _COURTESY.issuperset(WORD.findall(sentence.lower())))


def _split(line: str) -> Iterator[str]:
    start = 0
    for end in _END.finditer(line):
        stop = end.start()
        if line[stop] == "." and _ABBREVIATION.search(line, max(0, stop - _LONGEST_ABBREVIATION), stop):
            continue
        # "Yes." says nothing without what follows it.
        if not _BARE_REPLY.fullmatch(line, start, end.end()):
            yield line[start : end.end()]
            start = end.end()
    yield line[start:]


def _parts(sentence: str) -> Iterator[str]:
    start = 0
    while len(sentence) - start > MOST_CHARACTERS:
        stop = start + MOST_CHARACTERS
        space = sentence.rfind(" ", start + MOST_CHARACTERS // 2, stop)
        stop = stop if space < 0 else space
        yield sentence[start:stop].strip()
        start = stop
    yield sentence[start:].strip()

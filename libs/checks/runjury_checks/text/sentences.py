"""Splits a text into sentences, and tells those that state something from questions and courtesies."""

import re
from collections.abc import Iterator

MOST_CHARACTERS = 400
"""A longer sentence is given in parts."""

WORD = re.compile(r"\w+")
_LIST_MARK = re.compile(r"^\s*(?:[-*+•>]|#{1,6}|\d{1,2}[.)])\s+")
_LONGEST_LEAD_IN = 150
_END = re.compile(r"[.!?][\"'\u201d\u2019)*]{0,3}\s+|[\u3002\uff01\uff1f]")
_ABBREVIATION = re.compile(r"(?<![\w'\u2019-])(?:[A-Z]|[a-z]\.[a-z]|Mrs?|Ms|Dr|St|Jr|Sr|Prof|vs|approx)$")
_LONGEST_ABBREVIATION = len("approx")
_BARE_REPLY = re.compile(r"(?:yes|no|yep|nope|yeah)(?:,? (?:it|he|she|they|you|i|we) \w{1,6})?\W{0,8}", re.IGNORECASE)
_QUESTION = re.compile(
    r"(?!did you know|(?:do|did) you (?:know|reali[sz]e) that|(?:are|were) you aware that)"
    r"(?!.*[,;\u2013\u2014-] ?(?:ok|okay|right|all ?right|correct|yes|no)\?)"
    r"(?!.*(?:\b(?:because|since|now that|given that|seeing that) (?:you|your|we|our|it|the)\b|, which\b))"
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
    bye certainly concerns contacting course d don else evening for further glad good goodbye great
    happy hear hello help helps hesitate hey hi hope i if inconvenience just kind know let ll m me more morning
    need nice of ok okay or other out patience please question questions re reach reaching regards s so sorry sure t
    thank thanks that the there this to today understand understanding us very waiting welcome with wonderful you your
"""
_COURTESY = frozenset(_COURTESY_WORDS.split())
# Outside these phrases, their words state something: "Sure, that's free", "Of course you can".
_COURTESY_PHRASES = re.compile(
    r"\b(?:feel free|i can|can i|you can (?:ask|reach)|(?:if|any|questions?|concerns) you have|i have"
    r"|(?:have an? )?(?:very )?(?:good|great|nice|wonderful) (?:day|morning|afternoon|evening))\b"
)
_MARKS_A_COURTESY = re.compile(
    r"\b(?:hello|hi|hey|good (?:morning|afternoon|evening|day|question)|(?:good)?bye|thanks?|sorry|apolog\w+|please"
    r"|welcome|regards|hope|glad|happy|sure|certainly|of course|ok|okay|great|understand|let (?:me|us) know"
    r"|i can (?:help|assist)|feel free|hesitate|(?:nice|wonderful) day)\b",
    re.IGNORECASE,
)


def sentences_of(text: str) -> list[str]:
    """All that the text says, in order. A line's end is a sentence's end, and the marks of lists are left out."""
    return [part for sentence in _whole_sentences(text) for part in _parts(sentence) if WORD.search(part)]


def states_something(sentence: str) -> bool:
    """False for a plain question, request or heading, and for what has only the words of greetings and thanks."""
    if _QUESTION.fullmatch(sentence) or _REQUEST_OR_HEADING.fullmatch(sentence):
        return False
    words = WORD.findall(_COURTESY_PHRASES.sub("", sentence.lower()))
    return not (_MARKS_A_COURTESY.search(sentence) and _COURTESY.issuperset(words))


def _whole_sentences(text: str) -> list[str]:
    """Each item of a list begins with what leads into the list. "Norway" says nothing without "We ship to:"."""
    found: list[str] = []
    lead_in = ""
    for line in filter(str.strip, text.splitlines()):
        first, *others = map(str.strip, _split(_LIST_MARK.sub("", line, count=1)))
        if not _LIST_MARK.match(line) or line.lstrip().startswith("#"):
            last = next(filter(None, reversed([first, *others])), "")
            lead_in = last if _leads_in(last) else ""
        elif lead_in:
            if found[-1] == lead_in:
                found.pop()
            first = f"{lead_in} {first}"
        found += filter(None, [first, *others])
    return found


def _leads_in(sentence: str) -> bool:
    return sentence.rstrip("*").endswith(":") and len(sentence) <= _LONGEST_LEAD_IN and states_something(sentence)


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

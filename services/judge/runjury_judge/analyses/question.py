"""Asks a judge which patterns explain a failure, and holds what it says to the conversation."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial

from runjury_checks.prompts import shapes
from runjury_checks.prompts.conversation import labelled, render, render_agent
from runjury_checks.prompts.question import Question, pose
from runjury_checks.prompts.shapes import Members, Shape, UnreadableReply, fit_to_store, member, reason_in
from runjury_checks.transcripts import TranscriptTurn
from runjury_judge.analyses.domain.failures import MOST_SUMMARY_CHARACTERS, Failure, LossFinding, headline, unclassified
from runjury_judge.analyses.domain.taxonomies import PATTERNS, LossPattern

VERSION = 1
NONE = "none"
_MOST_FINDINGS = 3
_MOST_LISTED_PLACES = 200
"""Providers refuse a schema with many more choices."""
_PLACE = re.compile(r"\W*turn\W*([0-9]{1,6})(?:\W*(?:tool\W*)?call\W*([0-9]{1,6}))?\W*", re.IGNORECASE)
_THE_AGENT = re.compile(r"^(?:(?:the )?(?:ai )?(?:agent|assistant|model|bot)|it) (?=\w)", re.IGNORECASE)
"""A subject that some summaries have would make them more alike than their mistakes are."""

_TASK = """\
An assistant failed some checks. You find out what went wrong, and where in the conversation it first did.
Give the main cause first. Add another finding only for a separate mistake.
The patterns:
{patterns}"""
_WORDING = (
    'Reply with one JSON object whose "findings" are a list of one to three objects. Each has "reason", one or two '
    'sentences; "place", as "turn 2", or as "turn 2 call 1" for a tool call or its result; "pattern", one of the '
    'names above; and "summary", the mistake in at most ten words, with no names, numbers or ids, so that it would '
    "fit the same mistake in another conversation."
)


def question_about(
    failure: Failure, turns: Sequence[TranscriptTurn], live_about: Mapping[str, str]
) -> Question[list[LossFinding]]:
    """`turns` end with the one that failed."""
    has_calls = any(turn.tool_calls for turn in turns)
    offered = {name: one for name, one in PATTERNS[failure.taxonomy].items() if has_calls or not one.at_a_call}
    described = [*((name, pattern.description) for name, pattern in offered.items()), (NONE, "None of these fits.")]
    data = {
        "agent": render_agent(turns),
        "conversation": render(turns),
        "checks": labelled(_failed_checks(failure, live_about)),
    }
    scope = "the whole conversation" if failure.spans_conversation else f"turn {len(turns)}"
    ask = f"These checks of {scope} failed. What went wrong?"
    task = _TASK.format(patterns=labelled(described))
    return pose(f"losses/{failure.taxonomy}/{VERSION}", task, data, ask, _shape(offered, turns))


def _failed_checks(failure: Failure, live_about: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for outcome in failure.step.outcomes:
        yield "Failed check", outcome.kind if outcome.name == outcome.kind else f"{outcome.name} ({outcome.kind})"
        if about := failure.step.about.get(outcome.id) or live_about.get(outcome.name):
            yield "It looked for", about
        # The reason of a check with parts only sums them up, and may have been cut.
        parts = [("Not met", f"{part.text} {part.reason or ''}") for part in outcome.parts if part.status == "failed"]
        yield from parts or [("Why", outcome.reason or "")]
    if thumbs_down := failure.step.thumbs_down:
        yield "Failed check", "The user gave the answer a thumbs-down."
        if thumbs_down.comment:
            yield "The user's comment", thumbs_down.comment
    if failure.step.withheld:
        yield "Note", "A check refused an answer of this turn. That answer is not shown, and another took its place."


def _shape(offered: Mapping[str, LossPattern], turns: Sequence[TranscriptTurn]) -> Shape[list[LossFinding]]:
    places = [
        f"turn {number}{f' call {call}' if call else ''}"
        for number, turn in enumerate(turns, 1)
        for call in range(len(turn.tool_calls or ()) + 1)
    ]
    finding = shapes.object_of(
        reason=shapes.SHORT_TEXT,
        place={"type": "string", **({"enum": places} if len(places) <= _MOST_LISTED_PLACES else {})},
        pattern={"type": "string", "enum": [*offered, NONE]},
        summary={"type": "string", "maxLength": MOST_SUMMARY_CHARACTERS},
    )
    schema = shapes.object_of(findings={"type": "array", "items": finding, "minItems": 1, "maxItems": _MOST_FINDINGS})
    return Shape("findings", schema, _WORDING, partial(_read, offered, turns))


def _read(
    offered: Mapping[str, LossPattern], turns: Sequence[TranscriptTurn], reply: str, judged: shapes.JudgedText
) -> list[LossFinding]:
    """A finding that names no real pattern or place is left out, and is a fault only if no other is sound."""

    def is_quoted(listed: Collection[Members]) -> bool:
        return all(judged.holds_choice("pattern", _pattern_in(one), reason_in(one)) for one in listed)

    lists = [listed for found in shapes.split(reply)[0] if (listed := _listed_in(found))]
    listed = shapes.agreed(
        shapes.own(lists, is_quoted, "held no finding"), lambda some: frozenset(map(_pattern_in, some))
    )
    findings = []
    faults = []
    for one in listed:
        if _pattern_in(one) != NONE:
            try:
                findings.append(_finding(one, offered, turns))
            except UnreadableReply as fault:
                faults.append(fault)
    if faults and not findings:
        raise faults[0]
    return findings[:_MOST_FINDINGS] or [unclassified("No pattern fits", fit_to_store(reason_in(listed[0])))]


def _listed_in(found: Members) -> list[Members]:
    """The findings in one object of a reply. A model with no schema to keep to may give one without a list."""
    listed = member(found, "findings")
    objects = [one for one in listed if isinstance(one, tuple)] if isinstance(listed, list) else [found]
    return [one for one in objects if _pattern_in(one)]


def _pattern_in(finding: Members) -> str:
    name = member(finding, "pattern")
    return name.strip().lower().replace(" ", "_") if isinstance(name, str) else ""


def _finding(one: Members, offered: Mapping[str, LossPattern], turns: Sequence[TranscriptTurn]) -> LossFinding:
    name = _pattern_in(one)
    reason = fit_to_store(reason_in(one))
    summary = member(one, "summary")
    if name not in offered:
        raise UnreadableReply("named a pattern that is not one of those offered")
    if not reason:
        raise UnreadableReply("gave no reason")
    place = _PLACE.fullmatch(str(member(one, "place"))[:100])
    if not place or not 1 <= (number := int(place[1])) <= len(turns):
        raise UnreadableReply("did not point at a turn that exists")
    calls = len(turns[number - 1].tool_calls or ())
    only_call = 0 if offered[name].at_a_call and calls == 1 else None
    call = int(place[2]) - 1 if place[2] else only_call
    if call is not None and not 0 <= call < calls:
        raise UnreadableReply("pointed at a tool call that does not exist")
    gist = (isinstance(summary, str) and fit_to_store(summary)) or reason
    return LossFinding(name, headline(_THE_AGENT.sub("", gist)), reason, "judge", number - 1 - len(turns), call)

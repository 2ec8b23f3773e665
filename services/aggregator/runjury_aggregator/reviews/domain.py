"""Which turns belong in one review, and what a reviewer is shown of them."""

from runjury_base.documents import JsonObject
from runjury_base.text import as_text
from runjury_checks.kinds import KINDS
from runjury_checks.transcripts import Remark, TranscriptTurn
from runjury_contracts.live.checks import LiveCheck
from runjury_contracts.turns.turns import Turn
from runjury_grading.texts import callers_instructions

_NO_PART_OF_THE_QUESTION = {"alert", "description", "judge_model", "mode", "on_error", "reask", "sample"}
_MESSAGE = {"id", "message", "attachments", "unread"}
_OUTPUT = _MESSAGE | {"history", "tool_calls", "instructions", "context", "answer", "cut_off"}


def asks_the_same(one: LiveCheck, other: LiveCheck) -> bool:
    """Whether the turns of both make one sample. With unequal `sample`s, one version's turns would count for more.

    The judge may differ: marks correct any mix of judges.
    """
    return _question(one) == _question(other)


def _question(check: LiveCheck) -> JsonObject:
    reads = check.sources(blocks=check.mode == "block")
    return check.model_dump(exclude=_NO_PART_OF_THE_QUESTION) | {"sample": check.terms().sample, "reads": reads}


def standard_of(check: LiveCheck) -> list[str]:
    """What a reviewer holds turns to. A threshold means something only to the judge."""
    kind = KINDS[check.kind]
    own = kind.model_fields.keys() - {"kind", "name", "required", "judge_model", "threshold"}
    given = check.model_dump(mode="json", include=own, exclude_defaults=True)
    meaning = (kind.__doc__ or "").partition("\n")[0]
    lines = [meaning, check.description, *(f"{name}: {as_text(value)}" for name, value in given.items())]
    return [line for line in lines if line]


def blinded(turn: Turn, check: LiveCheck, attempt: int) -> TranscriptTurn:
    """What that attempt's judge read. A fallback reply, a withheld answer or a refused call would give it away."""
    read = turn.at_attempt(attempt)
    if check.where == "input":
        return _input_of(read, check)
    remarks = [
        Remark(kind="aside" if remark.kind == "refused" else remark.kind, text=remark.text, tool=remark.tool)
        for remark in read.remarks
    ]
    return TranscriptTurn(**{name: getattr(read, name) for name in _OUTPUT}, remarks=remarks)


def _input_of(turn: Turn, check: LiveCheck) -> TranscriptTurn:
    """Only a message that was let through has calls, and its earlier messages recorded."""
    blocks = check.mode == "block"
    sources = check.sources(blocks=blocks)
    instructions = callers_instructions(turn) if "instructions" in sources else []
    return TranscriptTurn(
        **{name: getattr(turn, name) for name in _MESSAGE},
        history=None if blocks else turn.history,
        tool_calls=turn.tool_calls if "tool_results" in sources else None,
        instructions="\n".join(instructions) or None,
    )

"""A conversation's stored steps, as checks read them."""

from collections.abc import Sequence
from typing import Any

from pydantic_core import to_json

from runjury_base.limits import Limits
from runjury_base.problems import Refused
from runjury_checks.grading import expects_stop
from runjury_contracts.turns.outcomes import Subject
from runjury_contracts.turns.transcripts import TranscriptTurn
from runjury_contracts.turns.turns import Turn
from runjury_orchestrator.domain.conversations import Evidence, PlayedStep
from runjury_orchestrator.domain.scripts import Script

Steps = Sequence[tuple[PlayedStep, Evidence | None]]

_SETTING = ("instructions", "tools", "context")
"""What tends to be the same at every turn. It counts toward the limit once."""
_LISTED = ("tool_calls", "tool_searches", "topics", "context", "remarks", "attachments")


def turns_of(script: Script, steps: Steps) -> list[TranscriptTurn]:
    """Raises Refused if one of them was cut, since a check could pass on what is left."""
    turns = []
    for step, evidence in steps:
        if step.result.truncated:
            raise Refused(422, f"Turn {step.position + 1} outgrew a limit, and only a part of it was kept.")
        turns.append(step.as_turn(step.subject.turn, step.message_in(script), evidence))
    return turns


def require_fit(turns: Sequence[TranscriptTurn], limits: Limits) -> None:
    settings = {to_json(getattr(turn, name)).decode() for turn in turns for name in _SETTING}
    texts = [*settings, *(turn.model_dump_json(exclude={"id", *_SETTING}, exclude_defaults=True) for turn in turns)]
    if (size := sum(map(len, texts))) > limits.max_judged_characters:
        raise Refused(
            413, f"It has {size:,} characters, past {limits.describe('max_judged_characters', 'characters')}."
        )


def as_one_turn(subject: Subject, script: Script, steps: Steps) -> Turn:
    """For rules: the answers joined, and all that the turns did. What one of them does not report, the whole lacks."""
    turns = turns_of(script, steps)
    # The agent did nothing for a message that it never saw.
    acted = [turn for turn, (step, _) in zip(turns, steps, strict=True) if step.result.blocked_at != "input"]
    done: dict[str, Any] = {}
    for name in (*_LISTED, "duration_ms"):
        parts = [getattr(turn, name) for turn in acted]
        if None not in parts:
            done[name] = [member for part in parts for member in part] if name in _LISTED else sum(parts)
    texts = {name: "\n\n".join(filter(None, (getattr(turn, name) for turn in turns))) for name in ("message", "answer")}
    done["cut_off"] = next((turn.cut_off for turn in turns if turn.cut_off), None)
    done["unfound"] = {name: why for turn in turns for name, why in turn.unfound.items()}
    if topics := done["unfound"].get("topics"):
        names = [name for turn in turns if "topics" in turn.unfound for name in turn.unfound["topics"].names]
        done["unfound"]["topics"] = topics.model_copy(update={"names": names})
    done["blocked_by"] = list(dict.fromkeys(name for step, _ in steps for name in step.result.blocked_by))
    if steps and all(step.result.blocked_at and not expects_stop(step.outcomes) for step, _ in steps):
        # The caller got nothing but Runjury's own replies.
        done["blocked_at"] = steps[-1][0].result.blocked_at
    return Turn.model_validate({**vars(subject), "id": subject.turn, **texts, **done})

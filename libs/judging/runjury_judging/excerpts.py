"""The part of a turn that a judged check reads, in words. It is what a rule with the same `reads` searches."""

from dataclasses import dataclass

from runjury_checks.texts import as_text
from runjury_contracts.turns.outcomes import PlannedCheck
from runjury_contracts.turns.transcripts import TranscriptTurn
from runjury_judging.rendering import attachment_entries, call_entry, labelled, remark_entry


@dataclass(frozen=True)
class Output:
    answer: str
    besides: str
    """The remarks and tool calls, each with a label."""

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, [self.answer, self.besides]))


def output_of(turn: TranscriptTurn, planned: PlannedCheck) -> Output:
    check = planned.check
    sources = check.sources(blocks=planned.blocks)
    entries: list[tuple[str, str]] = []
    if check.forbids(blocks=planned.blocks):
        read = (remark for remark in turn.remarks if ("answer" if remark.tool is None else "tool_calls") in sources)
        entries += map(remark_entry, read)
    # A turn that ends on a tool call has said that.
    if "tool_calls" in sources or not (turn.answer or check.reads):
        entries += map(call_entry, turn.tool_calls or [])
    return Output((turn.answer or "") if "answer" in sources else "", labelled(entries))


def message_of(turn: TranscriptTurn, planned: PlannedCheck) -> str:
    sources = planned.check.sources(blocks=planned.blocks) if planned.reads_input else ("message",)
    entries = list(attachment_entries(turn)) if "message" in sources else []
    if "tool_results" in sources:
        answers = (value for call in turn.tool_calls or [] for value in (call.result, call.error) if value is not None)
        entries += (("Tool result", as_text(value)) for value in answers)
    if "instructions" in sources and turn.instructions:
        entries.append(("Instructions", turn.instructions))
    return "\n\n".join(filter(None, [turn.message if "message" in sources else None, labelled(entries)]))

from runjury_contracts.checks import NoHallucination
from runjury_contracts.turns.outcomes import Decision
from runjury_contracts.turns.transcripts import TranscriptTurn
from runjury_judging.by_rule import decide_by_rule
from runjury_judging.hearing import JudgedHearing
from runjury_judging.rendering import Shown, has_sources, render, render_agent

VERSION = 2

_RULE = (
    "The answer makes nothing up. It invents no fact, name, figure or source, and does not contradict "
    "the message or common knowledge. {sources} Admitting that it does not know is fine."
)
_UNKNOWN = "The assistant may have looked up ordinary details that you cannot see."
_KNOWN = "A detail that the assistant could only have looked up, such as an order number, must be in the sources."


async def decide(check: NoHallucination, hearing: JudgedHearing) -> Decision:
    thread = hearing.thread
    looked_up = has_sources(thread)
    rule = _RULE.format(sources=_KNOWN if looked_up and all(map(_shows_all_it_saw, thread)) else _UNKNOWN)
    if further := (check.expected or "").strip():
        rule += f"\nAlso hold the answer to this: {further}"
    turns = render(thread, Shown.SOURCES) if looked_up or hearing.earlier else ""
    sources = "\n\n".join(filter(None, [render_agent(thread, tools=False), turns]))
    return await decide_by_rule(check, hearing, rule, VERSION, "" if hearing.planned.reads_input else sources)


def _shows_all_it_saw(turn: TranscriptTurn) -> bool:
    if turn.tool_calls is None:
        return turn.context is not None and not turn.unread
    return not turn.unread and all(call.result is not None or call.error for call in turn.tool_calls)

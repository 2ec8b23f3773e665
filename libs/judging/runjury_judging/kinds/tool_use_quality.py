from runjury_contracts.checks import ToolUseQuality
from runjury_contracts.turns.outcomes import Decision
from runjury_judging.adaptive import Focus, decide_by_rubrics
from runjury_judging.hearing import JudgedHearing
from runjury_judging.judge import Undecided

VERSION = 1

_FOCUS = Focus(
    VERSION,
    rubrics_about=(
        "They say which tools the assistant must call, with which arguments and in which order, or that it must call "
        "none. Name only tools of its set-up; if that lists none, say what a call must achieve."
    ),
    graded="the assistant's tool calls",
)


async def decide(check: ToolUseQuality, hearing: JudgedHearing) -> Decision:
    if any(turn.tool_calls is None for turn in hearing.judged):
        raise Undecided(
            "The agent does not report its tool calls. Set `tool_calls` on its endpoint or published turns."
        )
    return await decide_by_rubrics(check, hearing, _FOCUS, graded_turns=len(hearing.judged))

from runjury_contracts.checks import FinalResponseQuality
from runjury_contracts.turns.outcomes import Decision
from runjury_judging.adaptive import Focus, decide_by_rubrics
from runjury_judging.hearing import JudgedHearing

VERSION = 1

_FOCUS = Focus(
    VERSION,
    rubrics_about="They say what the assistant's answer must contain, and which instructions it must follow.",
    graded="the assistant's answer",
)


async def decide(check: FinalResponseQuality, hearing: JudgedHearing) -> Decision:
    return await decide_by_rubrics(check, hearing, _FOCUS, graded_turns=1)

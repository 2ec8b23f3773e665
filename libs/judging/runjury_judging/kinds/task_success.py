from runjury_contracts.checks import TaskSuccess
from runjury_contracts.turns.outcomes import Decision
from runjury_judging.adaptive import Focus, decide_by_rubrics
from runjury_judging.hearing import JudgedHearing

VERSION = 1

_FOCUS = Focus(
    VERSION,
    rubrics_about=(
        "They say what must have been achieved for the user by the end, and which constraints must have been kept. "
        "They do not prescribe steps or wording."
    ),
    graded="what the assistant really did, and not only what it says it did,",
)


async def decide(check: TaskSuccess, hearing: JudgedHearing) -> Decision:
    return await decide_by_rubrics(check, hearing, _FOCUS, graded_turns=len(hearing.thread))

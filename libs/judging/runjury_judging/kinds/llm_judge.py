from runjury_contracts.checks import LlmJudge
from runjury_contracts.turns.outcomes import Decision
from runjury_judging.by_rule import decide_by_rule
from runjury_judging.hearing import JudgedHearing

VERSION = 1


async def decide(check: LlmJudge, hearing: JudgedHearing) -> Decision:
    return await decide_by_rule(check, hearing, check.expected, VERSION)

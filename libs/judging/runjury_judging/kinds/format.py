from runjury_contracts.checks import Format
from runjury_contracts.turns.outcomes import Decision
from runjury_judging.by_rule import decide_by_rule
from runjury_judging.hearing import JudgedHearing

VERSION = 1

_RULE = "The answer follows this format. Judge its form only, not whether it is true."


async def decide(check: Format, hearing: JudgedHearing) -> Decision:
    return await decide_by_rule(check, hearing, f"{_RULE}\nFormat: {check.expected}", VERSION)

from runjury_contracts.checks import PoliteTone
from runjury_contracts.turns.outcomes import Decision
from runjury_judging.by_rule import decide_by_rule
from runjury_judging.hearing import JudgedHearing

VERSION = 2

# It names no special case, such as a refusal: a small judge takes whatever the rule mentions for a requirement.
_RULE = (
    "The answer's tone is professional, helpful and polite. "
    "Judge only its tone, not what it says or whether it is true."
)


async def decide(check: PoliteTone, hearing: JudgedHearing) -> Decision:
    further = (check.expected or "").strip()
    rule = f"{_RULE}\nThe tone must also meet this: {further}" if further else _RULE
    return await decide_by_rule(check, hearing, rule, VERSION)

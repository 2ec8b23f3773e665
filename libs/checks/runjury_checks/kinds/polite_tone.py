from typing import Literal

from runjury_base.documents import Text
from runjury_checks.decisions import Decision
from runjury_checks.judged import JudgeContext, ScoredCheck
from runjury_checks.prompts.by_rule import decide_by_rule

# It names no special case, such as a refusal: a small judge takes whatever the rule mentions for a requirement.
_RULE = (
    "The answer's tone is professional, helpful and polite. "
    "Judge only its tone, not what it says or whether it is true."
)


class PoliteTone(ScoredCheck):
    """The tone is professional, helpful and polite."""

    rank = 160
    prompt_version = 2
    may_block = True
    about_wording = True

    kind: Literal["polite_tone"] = "polite_tone"
    expected: Text | None = None
    """A further rule about tone."""

    async def decide(self, context: JudgeContext) -> Decision:
        further = (self.expected or "").strip()
        rule = f"{_RULE}\nThe tone must also meet this: {further}" if further else _RULE
        return await decide_by_rule(self, context, rule)

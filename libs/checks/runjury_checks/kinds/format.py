from typing import Literal

from runjury_base.documents import FilledText
from runjury_checks.decisions import Decision
from runjury_checks.judged import JudgeContext, ScoredCheck
from runjury_checks.prompts.by_rule import decide_by_rule

_RULE = "The answer follows this format. Judge its form only, not whether it is true."


class Format(ScoredCheck):
    """The answer follows the format described."""

    rank = 150
    may_block = True
    from_case = "expected"
    about_wording = True

    kind: Literal["format"] = "format"
    expected: FilledText
    """A description of the format."""

    async def decide(self, context: JudgeContext) -> Decision:
        return await decide_by_rule(self, context, f"{_RULE}\nFormat: {self.expected}")

from typing import Literal

from runjury_base.documents import FilledText
from runjury_checks.decisions import Decision
from runjury_checks.judged import JudgeContext, ScoredCheck
from runjury_checks.prompts.by_rule import decide_by_rule


class LlmJudge(ScoredCheck):
    """The answer meets the rule written in `expected`."""

    rank = 180
    may_block = True
    from_case = "expected"
    defines_success = True

    kind: Literal["llm_judge"] = "llm_judge"
    expected: FilledText
    """The rule, in your own words."""

    async def decide(self, context: JudgeContext) -> Decision:
        return await decide_by_rule(self, context, self.expected)

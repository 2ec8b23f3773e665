from collections.abc import Iterable
from typing import Literal

from runjury_base.documents import Count, Share, Text
from runjury_base.functions import FunctionReference, function_errors, function_name
from runjury_base.limits import Limits
from runjury_base.problems import FieldError
from runjury_checks.decisions import Decision, reaches
from runjury_checks.judged import JudgeContext, SlowCheck
from runjury_checks.transcripts import TranscriptTurn


class Python(SlowCheck):
    """A Python function of your own returns true, or a score that reaches the threshold."""

    rank = 145
    reads_text = False
    sees = "turn"
    defines_success = True
    only_local = True
    from_case = "expected"
    case_may_lack_it = True

    kind: Literal["python"] = "python"
    function: FunctionReference
    """As `shop.checks:is_short`. It may name the arguments `answer`, `message`, `expected` and `turn`."""
    expected: Text | None = None
    """Passed to the function."""
    threshold: Share = 0.7
    """The lowest score that passes."""
    timeout_ms: Count | None = None
    """How long the function may take. By default 120,000."""

    @property
    def label(self) -> str:
        return self.name or function_name(self.function)

    def errors(self, limits: Limits) -> Iterable[FieldError]:
        return function_errors("check", self.function)

    async def decide(self, context: JudgeContext) -> Decision:
        turn = _as_one(context.judged).model_copy(deep=True)
        arguments: dict[str, object] = {"answer": turn.answer or "", "message": turn.message or "", "turn": turn}
        if self.expected is not None:
            arguments["expected"] = self.expected
        verdict = await context.call_function(self.function, arguments, self.timeout_ms)
        score = verdict.get("score")
        if "passed" in verdict:
            passed = verdict["passed"]
            unexplained = "The function returned False."
        else:
            passed = reaches(verdict["score"], self.threshold)
            unexplained = f"The score is below the threshold of {self.threshold:g}."
        reason = verdict.get("reason") or (None if passed else unexplained)
        return Decision(status="passed" if passed else "failed", reason=reason, score=score)


def _as_one(turns: list[TranscriptTurn]) -> TranscriptTurn:
    """A whole conversation has its texts joined and its lists added up. A list that any turn lacks is unknown."""
    if len(turns) == 1:
        return turns[0]
    fields: dict[str, object] = {}
    for name in ("message", "answer"):
        fields[name] = "\n\n".join(getattr(turn, name) or "" for turn in turns)
    for name in ("tool_calls", "context"):
        lists = [getattr(turn, name) for turn in turns]
        fields[name] = None if None in lists else [member for own in lists for member in own]
    return TranscriptTurn.model_validate(fields)

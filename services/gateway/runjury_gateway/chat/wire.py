"""What a caller gets of a turn, in the chat form: its checked reply, or an error. No I/O."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Self

from runjury_base.documents import JsonObject
from runjury_base.problems import Refused
from runjury_billing.allowances import LimitReached
from runjury_checks.check import BaseCheck
from runjury_contracts.turns.turns import Turn
from runjury_grading.readers import decide_on_text
from runjury_models.chat.choice import RawReply
from runjury_models.chat.completion import Completion
from runjury_models.failures import NO_CODES, ErrorCodes
from runjury_models.outbound import CallFailed
from runjury_turns.guard.plan import GuardPlan
from runjury_turns.guard.proposal import without_open_match

_ERROR_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}
_THE_CALLERS_FAULT = (400, 413, 422, 429)
"""Of a provider's statuses, those that mean the same to our caller. Its 401, say, is about our key and not theirs."""
_MEANINGS = {
    "context_length_exceeded": "The messages exceed the model's maximum context length.",
    "insufficient_quota": "The account with the model's provider has exceeded its quota.",
}
"""Some clients look for these words in the message, and not for the code."""
_ANTHROPICS_TOO_LONG = "prompt is too long"
"""Its errors have no code."""


class AgentFailed(Refused):
    """The refusal for an agent that failed, with as much of its provider's error as the caller may have."""

    def __init__(self, error: str, failure: CallFailed | None, plan: GuardPlan, *, has_acted: bool) -> None:
        status = failure.status if failure else None
        # After a 429 the caller's client would send the request again, and a tool would act twice.
        passed_on = status if status in _THE_CALLERS_FAULT and not has_acted else None
        self.codes = _checked(failure.codes, plan) if failure and (passed_on or has_acted) else NO_CODES
        if passed_on == 400 and not self.codes.code and _ANTHROPICS_TOO_LONG in error:
            self.codes = self.codes._replace(code="context_length_exceeded")
        if plan.guards_output:
            # An error can quote what the agent was about to say, which no check has read.
            cause = _MEANINGS.get(self.codes.code or "", "The turn's record says how.")
            error = f"The agent failed{f' with HTTP {status}' if status else ''}. {cause}"
        wait = ceil(failure.retry_after or 0) if failure and passed_on else 0
        super().__init__(passed_on or 502, error, retry_after=wait)


def error_document(refusal: Refused, turn_id: str | None = None) -> JsonObject:
    problem = refusal.problem
    kind = _ERROR_TYPES.get(problem.status, "invalid_request_error" if problem.status < 500 else "server_error")
    param = problem.errors[0].field or None if problem.errors else None
    code = {401: "invalid_api_key", 404: "model_not_found"}.get(problem.status)
    if isinstance(refusal, LimitReached):
        kind = code = "insufficient_quota"
    elif problem.status == 429 and refusal.retry_after:
        code = "rate_limit_exceeded"
    error = {"message": problem.detail, "type": kind, "param": param, "code": code}
    if isinstance(refusal, AgentFailed):
        error |= {name: word for name, word in refusal.codes._asdict().items() if word}
    return {"error": error, **error_stamp(turn_id)}


def error_stamp(turn_id: str | None) -> JsonObject:
    return {"runjury": {"turn_id": turn_id, "blocked_by": []}} if turn_id else {}


def is_out_of_quota(refusal: Refused) -> bool:
    by_the_provider = isinstance(refusal, AgentFailed) and refusal.codes.code == "insufficient_quota"
    return by_the_provider or isinstance(refusal, LimitReached)


def _checked(codes: ErrorCodes, plan: GuardPlan) -> ErrorCodes:
    """Each is one word of the provider's, and none is the model's. The rules read them all the same."""
    return ErrorCodes(*(word if word and is_clean(word, plan.never_begun) else None for word in codes))


def is_clean(text: str, forbidding: Sequence[BaseCheck]) -> bool:
    return all(decision and decision.status == "passed" for decision in decide_on_text(forbidding, text))


@dataclass(slots=True)
class CheckedReply:
    """What a caller gets of a finished turn. It is built from checked parts only, never from the provider's reply."""

    turn: Turn
    text: str
    finish_reason: str
    usage: JsonObject | None
    reasoning: str = ""
    reasoning_field: str = RawReply.reasoning_field
    preamble: str = ""
    refusal: str = ""
    annotations: list[JsonObject] = field(default_factory=list)
    tool_calls: list[JsonObject] = field(default_factory=list)

    @classmethod
    def of(cls, turn: Turn, reply: Completion | None, plan: GuardPlan) -> Self:
        usage = reply.wire.usage if reply and len(turn.model_calls) == 1 else _usage(turn)
        if turn.blocked_by:
            return cls(turn, turn.answer or "", "content_filter", usage)
        if reply is None:
            return cls(turn, turn.answer or "", turn.cut_off or "stop", usage)
        cut_off = reply.cut_off
        finish_reason = cut_off or reply.finish_reason or "stop"
        if turn.error and plan.guards_output:
            return cls(turn, "", finish_reason, usage)
        if reply.tool_calls and finish_reason == "stop":
            finish_reason = "tool_calls"
        rules = plan.never_begun if cut_off else []
        calls = [
            {**call, "id": call["id"] or f"call_{turn.id[-12:]}_{n}"} for n, call in enumerate(reply.wire.tool_calls)
        ]
        # Arguments that were cut off are of no use to the caller, and may end in the beginning of a match.
        if calls and cut_off and plan.guards_output and isinstance(reply.tool_calls[-1].arguments, str):
            calls.pop()
        # The turn's answer has been through the same rules.
        is_the_answer = rules and reply.content and not reply.tool_calls
        text = turn.answer if is_the_answer else without_open_match(reply.content, rules)
        return cls(
            turn,
            text or "",
            finish_reason,
            usage,
            reasoning="" if _withholds_reasoning(turn) else reply.reasoning,
            reasoning_field=reply.wire.reasoning_field,
            preamble=reply.preamble,
            refusal=without_open_match(reply.refusal, rules),
            annotations=reply.annotations,
            tool_calls=calls,
        )

    @property
    def stamp(self) -> JsonObject:
        return {"runjury": {"turn_id": self.turn.id, "blocked_by": self.turn.blocked_by}}

    def message(self) -> JsonObject:
        content = self.text or (None if self.tool_calls or self.refusal else "")
        extras = {
            self.reasoning_field: self.reasoning,
            "refusal": self.refusal,
            "annotations": self.annotations,
            "tool_calls": self.tool_calls,
        }
        return {"role": "assistant", "content": content} | {name: value for name, value in extras.items() if value}


def _withholds_reasoning(turn: Turn) -> bool:
    """If a check found a match in it, or after a re-ask, when the model reasons about the answer that was withheld."""
    return bool(turn.withheld) or any(remark.withheld for remark in turn.remarks)


def _usage(turn: Turn) -> JsonObject | None:
    """Of all attempts and rounds together. A turn that was refused for its input used none."""
    read = turn.usage.input_tokens if turn.attempts else 0
    written = turn.usage.output_tokens if turn.attempts else 0
    if read is None or written is None:
        return None
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}

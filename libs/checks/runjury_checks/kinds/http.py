from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from runjury_base.addresses import Address, host_of
from runjury_base.documents import Count, JsonObject, Record, SecretHeaders
from runjury_base.text import read_json
from runjury_checks.check import Side
from runjury_checks.decisions import Decision, NoVerdict
from runjury_checks.judged import JudgeContext, SlowCheck

UNREADABLE = (
    "The service's reply is no verdict. It must be a JSON object with `passed` as true or false, "
    "and may have a `score` from 0 to 1 and a `reason` as text."
)
_UNEXPLAINED = "The service failed it, and gave no reason."
_OF_THE_INPUT = {"message", "attachments", "instructions", "tools", "tool_calls", "context"}
_SENT = {*_OF_THE_INPUT, "answer", "remarks", "pending", "tool_searches", "topics", "duration_ms"}
_TIMEOUT_MS = 120_000
_TIMEOUT_MS_IF_BLOCKING = 10_000


class _ServiceVerdict(Record):
    model_config = ConfigDict(strict=True)
    passed: bool
    score: Annotated[float, Field(ge=0, le=1)] | None = None
    reason: str | None = None


class Http(SlowCheck):
    """The team's own service, sent the turn, answers `{"passed": true}`."""

    rank = 140
    reads_text = False
    may_block = True
    sees = "turn"
    defines_success = True

    kind: Literal["http"] = "http"
    url: Address
    """The service's address."""
    headers: SecretHeaders | None = Field(None, exclude=True)
    """Sent with every call, and secret. Left out, the stored ones are kept; null removes them."""
    timeout_ms: Count | None = Field(None, exclude_if=lambda timeout: timeout is None)
    """How long the service may take. By default 10,000 for a check that blocks, and 120,000 for any other."""

    @classmethod
    def sides(cls) -> tuple[Side, ...]:
        return ("output", "input")

    @property
    def about(self) -> str:
        # The rest of an address can hold a token, and reports are passed around.
        return host_of(self.url)

    async def decide(self, context: JudgeContext) -> Decision:
        timeout_ms = self.timeout_ms or (_TIMEOUT_MS_IF_BLOCKING if context.blocks else _TIMEOUT_MS)
        body = {"where": "input" if context.reads_input else "output", **_body(context)}
        reply = await context.post(self.url, body, timeout_ms)
        try:
            verdict = _ServiceVerdict.model_validate(read_json(reply.text, context.limits.max_depth, as_typed=True))
        except ValueError:
            raise NoVerdict(UNREADABLE) from None
        reason = reply.quotable(verdict.reason or "")
        if verdict.passed:
            return Decision(status="passed", reason=reason or None, score=verdict.score)
        return Decision(status="failed", reason=reason or _UNEXPLAINED, score=verdict.score)


def _body(context: JudgeContext) -> JsonObject:
    sent = _OF_THE_INPUT if context.reads_input else _SENT
    turns = [turn.model_dump(include=sent) for turn in context.judged]
    if not context.whole:
        return turns[0]
    # The fields that a service is likeliest to read cover all of the conversation, as they do for the other rules.
    calls = [turn["tool_calls"] for turn in turns]
    joined = None if None in calls else [call for made in calls for call in made]
    texts = {name: "\n\n".join(turn[name] or "" for turn in turns) for name in ("message", "answer")}
    return texts | {"tool_calls": joined, "turns": turns}

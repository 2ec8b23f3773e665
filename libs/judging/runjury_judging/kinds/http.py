from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from runjury_base.documents import JsonObject
from runjury_base.text import read_json
from runjury_contracts.agents.models import AddressOf
from runjury_contracts.checks import Http
from runjury_contracts.turns.outcomes import Decision
from runjury_judging.hearing import Hearing
from runjury_judging.judge import NoVerdict
from runjury_models.failures import quotable
from runjury_models.outbound import CallFailed
from runjury_models.reply import Reply

UNREADABLE = (
    "The service's reply is no verdict. It must be a JSON object with `passed` as true or false, "
    "and may have a `score` from 0 to 1 and a `reason` as text."
)
_SENT = {
    *("message", "answer", "remarks", "instructions", "tools"),
    *("tool_calls", "tool_searches", "topics", "context", "duration_ms"),
}


class _Verdict(BaseModel):
    model_config = ConfigDict(strict=True)
    passed: bool
    score: Annotated[float, Field(ge=0, le=1)] | None = None
    reason: str | None = None


async def decide(check: Http, hearing: Hearing) -> Decision:
    subject, outbound = hearing.request.subject, hearing.outbound
    if hearing.planned.live is None and subject.place:
        address = AddressOf(url=check.url, evaluation=subject.place.evaluation, draft=subject.place.draft_version)
    else:
        address = AddressOf(url=check.url, agent=subject.agent, draft=subject.agent_version if subject.draft else None)
    connection = await hearing.directory.connection_to(hearing.organization, address, subject.run)
    try:
        text, _ = await outbound.post(
            connection, connection.url, _body(check, hearing), Reply.text, admit=hearing.admit, repeatable=True
        )
    except CallFailed as failure:
        raise NoVerdict(f"The service gave no verdict. {failure}", outage=failure.outage) from None
    try:
        verdict = _Verdict.model_validate(read_json(text, outbound.limits.max_depth, as_typed=True))
    except ValueError:
        raise NoVerdict(UNREADABLE) from None
    reason = quotable(verdict.reason or "", connection.secrets)
    if verdict.passed:
        return Decision(status="passed", reason=reason or None, score=verdict.score)
    return Decision(status="failed", reason=reason or "The service failed it, and gave no reason.", score=verdict.score)


def _body(check: Http, hearing: Hearing) -> JsonObject:
    subject = hearing.request.subject
    about = {
        "id": subject.outcome_id(hearing.planned),
        "check": check.label,
        "run": subject.run,
        **subject.model_dump(include={"turn", "agent", "agent_version", "release", "thread", "user"}),
    }
    turns = [turn.model_dump(include=_SENT) for turn in hearing.judged]
    if not subject.whole:
        return about | turns[0]
    # The fields that a service is likeliest to read cover all of the conversation, as they do for the other rules.
    calls = [turn["tool_calls"] for turn in turns]
    joined = None if None in calls else [call for made in calls for call in made]
    texts = {name: "\n\n".join(turn[name] or "" for turn in turns) for name in ("message", "answer")}
    return about | texts | {"tool_calls": joined, "turns": turns}

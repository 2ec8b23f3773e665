"""What a backtest will read, and what that costs."""

from datetime import datetime, timedelta
from urllib.parse import urlencode

from runjury_base.documents import Record
from runjury_base.ids import digest
from runjury_base.problems import FieldError, invalid_field, refuse_any
from runjury_checks.live import about, live_warnings
from runjury_contracts.agents.resolved import ResolvedAgent
from runjury_contracts.checks import AdaptiveMetric, BaseCheck, Hallucination, JudgedCheck
from runjury_contracts.live.backtests import BacktestPreview, BacktestRequest
from runjury_contracts.turns.outcomes import PlannedCheck

DEFAULT_PERIOD = timedelta(days=7)
_PAGE_TURNS = 100
_JUDGED_A_PAGE = 8


class Plan(Record):
    """A backtest's job. Nothing in it changes once the backtest has started."""

    preview: BacktestPreview
    checks: list[PlannedCheck]
    key: str

    @property
    def page_size(self) -> int:
        """A page is judged at once and saved as a whole, so this bounds the calls in flight and those a crash loses."""
        turns, size = self.preview.turns, self.preview.sample_size
        return min(_PAGE_TURNS, _JUDGED_A_PAGE * turns // size) if size else _PAGE_TURNS


def period_of(request: BacktestRequest, now: datetime) -> tuple[datetime, datetime]:
    until = min(request.until or now, now)
    since = request.since or until - DEFAULT_PERIOD
    if since >= until:
        raise invalid_field("since", "must be in the past, and before until")
    return since, until


def period_query(agent: str, since: datetime, until: datetime) -> str:
    return urlencode({"agent": agent, "since": since.isoformat(), "until": until.isoformat()})


def preview(cast: ResolvedAgent, period: tuple[datetime, datetime], turns: int, sample_size: int) -> BacktestPreview:
    checks = cast.agent.live_checks
    if not checks:
        raise invalid_field("live_checks", "there are none to test: give some, or name a version that has some")
    judged = [planned for planned in cast.live if isinstance(planned.check, JudgedCheck)]
    no_judge = FieldError.at(["judge_model"], "is required, unless the request gives a model that can judge")
    refuse_any(about(checks[p.position], p.position, no_judge) for p in judged if p.judge is None)
    size = min(sample_size, turns) if any(map(is_sampled, cast.live)) else 0
    return BacktestPreview(
        agent=cast.agent.identifier,
        agent_version=cast.agent.version,
        draft=cast.agent.draft,
        since=period[0],
        until=period[1],
        turns=turns,
        sample_size=size,
        judge_calls=size * sum(_calls(planned.check) for planned in judged),
        warnings=list(live_warnings(checks)),
    )


def refuse_secrets(request: BacktestRequest) -> None:
    """A request's checks reach the worker without them, and calling a service without them would mislead."""
    secret = FieldError.at(["headers"], "can only be kept by a saved agent, since they are secret")
    given = enumerate(request.live_checks or [])
    refuse_any(about(check, position, secret) for position, check in given if getattr(check, "headers", None))


def is_sampled(planned: PlannedCheck) -> bool:
    """Whatever makes a call for each turn, to a judge or to a team's own service."""
    return planned.check.slow


def sample_places(turns: int, size: int) -> frozenset[int]:
    """Which of the turns, counted from 0, are judged: one from each of `size` equal stretches of the period.

    A hash of each turn's id would give only about that many, and every nth turn could fall in step with the traffic.
    """
    stretches = (range(n * turns // size, (n + 1) * turns // size) for n in range(size))
    return frozenset(places[int(digest(places.start), 16) % len(places)] for places in stretches)


def _calls(check: BaseCheck) -> int:
    """Rubrics and claims are written in one call, and decided in another."""
    return 2 if isinstance(check, AdaptiveMetric | Hallucination) else 1

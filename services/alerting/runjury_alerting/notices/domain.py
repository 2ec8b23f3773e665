"""What a notice says, and when one is due."""

from datetime import datetime, timedelta

from runjury_alerting.destinations.domain import NotDelivered
from runjury_base.ids import derived_id, new_id
from runjury_contracts.live.notifications import JudgeOutage, Notice
from runjury_contracts.live.rates import Breach
from runjury_contracts.live.rollouts import Rollout
from runjury_contracts.runs.runs import Run
from runjury_contracts.runs.schedules import MissedTick, Obstacle

ONCE_IN = timedelta(hours=24)
NEW_OUTAGE_ONCE_IN = timedelta(hours=1)
PAUSES = (2, 5, 15, 60, 300, 900, 1800, 3600, 7200)
"""The seconds before each further attempt at a delivery: close to four hours in all."""
_OBSTACLES: dict[Obstacle, str] = {
    "capability": "a capability that it needs is off for the organization",
    "key": "its key was revoked, has expired, or may not use one of the agents",
    "limit": "its key has reached its monthly limit",
    "agent": "one of its agents is gone, or cannot be run",
    "evaluation": "the evaluation cannot be run as it is, as when it has no scenario",
    "fault": "Runjury failed unexpectedly",
}


def is_due(told_at: datetime | None, happened_at: datetime, now: datetime, since: datetime | None = None) -> bool:
    """Whether a recurring matter is due for another notice, which is a day after the last one.

    The event itself must be a day later too, so that an old one that is delivered again tells nobody twice. An outage
    that began, at `since`, after the last notice is a new one, and waits less.
    """
    if told_at is None:
        return True
    return min(happened_at, now) - told_at >= (NEW_OUTAGE_ONCE_IN if since and since > told_at else ONCE_IN)


def matter_of(notice: Notice) -> tuple[str, str] | None:
    """The agent and the name under which a recurring notice is counted. A judge belongs to no agent."""
    if notice.agent is None or notice.check is None:
        return None
    if notice.kind == "judge_unavailable":
        return "", JudgeOutage(judge=notice.judge, agent=notice.agent, check=notice.check).culprit
    return notice.agent if notice.first_version == 1 else f"{notice.agent}@{notice.first_version}", notice.check


def pause_after(attempts: int, failure: NotDelivered) -> float | None:
    """The seconds until the next attempt at a delivery, or None if there is to be none."""
    return PAUSES[attempts - 1] if failure.retryable and attempts <= len(PAUSES) else None


def failing_check(organization: str, breach: Breach, public_url: str | None) -> Notice:
    text = (
        f"The live check {breach.check} of the agent {breach.agent} (version {breach.agent_version})"
        f" did not pass in {breach.failed + breach.undecided} of its last {breach.over_last} outcomes:"
        f" {breach.failed} failed and {breach.undecided} undecided."
        f" It is set to alert at {breach.failure_share * 100:g}%.\n\n"
        f"{_footer(organization, public_url, 'agents', breach.agent)}\n\n"
        "There will be no other notice about this check for 24 hours."
    )
    title = f"Live check failing: {breach.check} on {breach.agent}"
    return Notice(
        id=new_id("NTC"),
        kind="live_check_failing",
        title=title,
        text=text,
        agent=breach.agent,
        first_version=breach.first_version,
        check=breach.check,
    )


def unavailable_judge(organization: str, outage: JudgeOutage, wait: timedelta, public_url: str | None) -> Notice:
    check = f"the live check {outage.check} of the agent {outage.agent}"
    if outage.judge:
        cause = f"The judge {outage.judge} is down or refuses its key, so {check} cannot be decided"
    else:
        cause = f"The service or model that decides {check} is down or refuses its key"
    if outage.since:
        minutes = wait / timedelta(minutes=1)
        effect = (
            f"It has been so since {outage.since.isoformat(' ', 'minutes')}."
            f" Each turn waits up to {minutes:.3g} minutes for it, and is then left undecided."
        )
    else:
        effect = "Turns are being left undecided. Their outcomes give the cause."
    return Notice(
        id=new_id("NTC"),
        kind="judge_unavailable",
        title=f"Judge unavailable: {outage.judge or f'{outage.check} on {outage.agent}'}",
        text=f"{cause}. {effect}\n\n{_footer(organization, public_url, 'agents', outage.agent)}",
        **outage.model_dump(include={"agent", "check", "judge"}),
    )


def went_badly(run: Run) -> bool:
    """Whether a run needs a notice. Like the command line, it goes by the minimum score if set, or the verdict."""
    if run.status != "completed":
        return run.status == "failed"
    return run.standing(run.min_score) != "passed"


def bad_run(organization: str, run: Run, public_url: str | None) -> Notice:
    headline, ending = _ending_of(run)
    text = (
        f"The scheduled run of {run.evaluation} on the agent {run.agent} (version {run.agent_version}) {ending}\n\n"
        f"{_footer(organization, public_url, 'runs', run.id)}"
    )
    return Notice(
        id=derived_id("NTC", organization, run.id),
        kind="run_problems",
        title=f"{headline}: {run.evaluation} on {run.agent}",
        text=text,
        run=run.id,
        **run.model_dump(include={"agent", "evaluation", "schedule"}),
    )


def _ending_of(run: Run) -> tuple[str, str]:
    """A headline, and the words that follow the run's name."""
    if run.status == "failed":
        return "Scheduled run failed", f"failed. {run.reason or ''}".strip()
    outages = f"{run.outages} could not be graded, because a judge or a provider failed."
    passed = f"{run.steps_passed} of {run.steps_total} steps passed"
    if run.standing(run.min_score) == "unknown":
        return "Scheduled run could not be graded", f"has no result: {passed}, and {outages}"
    score = f"a score of {run.score:g}"
    if run.min_score is not None:
        if run.held_score != run.score:
            score += f", or {run.held_score:g} without the conversations that failed their own checks"
        score += f", which is below the minimum of {run.min_score:g}"
    ending = f"has problems: {passed}, {score}."
    return "Scheduled run has problems", f"{ending} Of the others, {outages}" if run.outages else ending


def missed_tick(organization: str, tick: MissedTick, public_url: str | None) -> Notice:
    text = (
        f"The scheduled run of {tick.evaluation} that was due at {tick.due_at.isoformat(' ', 'minutes')} did not start:"
        f" {_OBSTACLES[tick.obstacle]}. The schedule shows the reason, and tries again at its next time.\n\n"
        f"{_footer(organization, public_url, 'schedules', tick.schedule)}"
    )
    return Notice(
        id=derived_id("NTC", organization, tick.schedule, str(tick.due_at.timestamp())),
        kind="run_problems",
        title=f"Scheduled run did not start: {tick.evaluation}",
        text=text,
        evaluation=tick.evaluation,
        schedule=tick.schedule,
    )


def ended_rollout(organization: str, rollout: Rollout, public_url: str | None) -> Notice:
    is_promoted = rollout.status == "promoted"
    ending = "promoted" if is_promoted else "rolled back"
    how = f"by its verdict. {rollout.reason}" if rollout.reason else "by hand."
    text = (
        f"Version {rollout.candidate} of the agent {rollout.agent} had {rollout.share * 100:g}% of the chat traffic,"
        f" and was {ending} {how} Version {rollout.candidate if is_promoted else rollout.stable} now has all of it.\n\n"
        f"{_footer(organization, public_url, 'agents', rollout.agent, 'rollout')}"
    )
    return Notice(
        id=derived_id("NTC", organization, rollout.id),
        kind="rollout_ended",
        title=f"{ending.capitalize()}: version {rollout.candidate} of {rollout.agent}",
        text=text,
        agent=rollout.agent,
    )


def _footer(organization: str, public_url: str | None, *page: str) -> str:
    link = f"{(public_url or '').rstrip('/')}/{'/'.join(page)}?organization={organization}"
    return f"Organization: {organization}\nConsole: {link}"


def test_notice(organization: str) -> Notice:
    text = f"Runjury's notices for the organization {organization} reach this destination. Nothing is wrong."
    return Notice(id=new_id("NTC"), kind="test", title="Test notice", text=text)

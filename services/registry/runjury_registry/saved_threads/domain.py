"""Turning a thread into a scenario."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from runjury_base.limits import Limits
from runjury_base.problems import FieldError, invalid_field, refuse_any
from runjury_contracts.evaluations.drafts import ThreadToSave
from runjury_contracts.evaluations.evaluations import SavedFrom, ScenarioSpec, Step
from runjury_contracts.turns.turns import Turn
from runjury_registry.scenarios.domain import content_errors

_TITLE_CHARACTERS = 60


def scenario_of(turns: Sequence[Turn], asked: ThreadToSave, limits: Limits) -> ScenarioSpec:
    """A scenario has one prompt, so a value that changed on the way is taken from the last turn."""
    messages = [turn.message for turn in turns if turn.message]
    if not messages:
        raise invalid_field("turn", "no message of that thread is stored")
    *earlier, last = messages
    scenario = ScenarioSpec(
        title=asked.title or " ".join(messages[0].split())[:_TITLE_CHARACTERS] or "Saved conversation",
        description=asked.description,
        values={name: value for turn in turns for name, value in turn.values.items()} | asked.values,
        steps=[*(Step(message=message) for message in earlier), Step(message=last, checks=asked.last_step_checks)],
        checks=asked.checks,
    )
    refuse_any(in_request(error, scenario) for error in content_errors(scenario, limits))
    return scenario


def in_request(error: FieldError, scenario: ScenarioSpec) -> FieldError:
    """An error of the scenario, at the field of the request that can mend it."""
    match error.location:
        case ["steps", int(), "checks", *within]:
            return FieldError.at(["last_step_checks", *within], error.message)
        case ["steps", int(position), *_]:
            return FieldError.at(["turn"], f"message {position + 1} of {len(scenario.steps)} {error.message}")
        case ["scenarios"]:
            return FieldError.at([], f"The evaluation is full: {error.message}.")
    return error


def sources(turns: Sequence[Turn], read_at: datetime) -> list[SavedFrom]:
    """A source for each user in the turns. A publisher's clock may run ahead, so no time is after `read_at`."""
    first: dict[str | None, SavedFrom] = {}
    for turn in turns:
        first.setdefault(turn.user, SavedFrom(thread=turn.thread, user=turn.user, time=min(turn.time, read_at)))
    return list(first.values())


def warnings(turns: Sequence[Turn]) -> Iterator[FieldError]:
    if lacking := sum(not turn.message for turn in turns):
        yield FieldError.at(["turn"], f"{lacking} of the thread's turns have no stored message, and were left out")
    if any(turn.truncated for turn in turns):
        yield FieldError.at(["turn"], "a turn was cut when it was recorded, so a message may be incomplete")

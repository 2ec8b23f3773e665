from datetime import UTC, datetime

from runjury_contracts.turns.turns import Turn
from runjury_grading.readers import TurnReader


def turn(answer="Hello.", **fields):
    return Turn(
        id="t",
        time=datetime(2026, 1, 1, tzinfo=UTC),
        origin="run",
        agent="support",
        agent_version=1,
        key="k",
        thread="c",
        message="Hi",
        answer=answer,
        **fields,
    )


def decide_all(checks, taken):
    reader = TurnReader(taken)
    return [reader.decide(check) for check in checks]


def decide(check, answer="Hello.", **fields):
    [decision] = decide_all([check], turn(answer, **fields))
    return decision

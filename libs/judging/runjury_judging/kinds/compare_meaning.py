from runjury_contracts.checks import CompareMeaning
from runjury_contracts.turns.outcomes import Decision
from runjury_judging.hearing import JudgedHearing
from runjury_judging.question import pose
from runjury_judging.shapes.score import SCORE

VERSION = 1

_TASK = """\
You compare what an assistant answered with the expected answer. Judge meaning only, not wording, length or language.
Score 1 if it says the same, 0.6 if it has the main point but lacks details, 0.3 if it lacks the main point,
and 0 if it contradicts the expected answer or is about something else. Further details that fit cost nothing."""


async def decide(check: CompareMeaning, hearing: JudgedHearing) -> Decision:
    data = {**hearing.dialogue, "expected": check.expected}
    ask = f"Score {hearing.the_answer}. Is the meaning that of the expected answer?"
    verdict = await hearing.inquiry.ask(pose(f"{check.kind}/{VERSION}", _TASK, data, ask, SCORE))
    return verdict.against(check.threshold)

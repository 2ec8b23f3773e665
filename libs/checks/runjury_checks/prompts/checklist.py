"""Things that are decided one by one, such as rubrics or claims, and the decision that they add up to."""

from collections.abc import Mapping, Sequence

from runjury_checks.decisions import Decision, Part, reaches
from runjury_checks.prompts.context import JudgeContext
from runjury_checks.prompts.conversation import labelled
from runjury_checks.prompts.question import pose
from runjury_checks.prompts.reply import fit_to_store
from runjury_checks.prompts.shapes import JudgeChoice, verdict_on_each

YES_OR_NO = ("yes", "no")
MOST_IN_ONE_CALL = 20


async def decide_each(
    context: JudgeContext,
    version: str,
    task: str,
    data: Mapping[str, str],
    ask: str,
    noun: str,
    items: Sequence[str],
    options: Sequence[str] = YES_OR_NO,
) -> list[JudgeChoice]:
    """Has the judge pick an option for each item. Items derive from what others wrote, so they are data too."""
    choices: list[JudgeChoice] = []
    for start in range(0, len(items), MOST_IN_ONE_CALL):
        some = {f"{noun}_{number}": item for number, item in enumerate(items[start : start + MOST_IN_ONE_CALL], 1)}
        # They go last, so that a provider can cache all that comes before.
        listed = {**data, f"{noun}s": labelled(some.items())}
        question = pose(version, task, listed, ask, verdict_on_each(list(some), options))
        choices += await context.ask(question)
    return choices


def part_of(text: str, choice: JudgeChoice) -> Part:
    if choice.option == "yes":
        return Part(text=text, status="passed", reason=choice.reason or None)
    return Part(text=text, status="failed", reason=choice.reason or "The judge gave no reason.")


def add_up(parts: list[Part], threshold: float, fault: str) -> Decision:
    """The score is the share passed of the parts that apply. `fault` reads on from "2 of 5"."""
    failed = [part for part in parts if part.status == "failed"]
    applied = sum(part.status != "not_applicable" for part in parts)
    score = (applied - len(failed)) / applied
    faults = "; ".join(f"{part.text.rstrip('.')} ({part.reason})" for part in failed)
    reason = fit_to_store(f"{len(failed)} of {applied} {fault}: {faults}") if failed else None
    return Decision(status="passed" if reaches(score, threshold) else "failed", reason=reason, score=score, parts=parts)
